import type { ChangeFilter } from '../../api/inputs';
import { useApiQuery } from '../../hooks/useApiQuery';
import { useUrlFields } from '../../hooks/useUrlFields';
import { useUrlState } from '../../hooks/useUrlState';
import { CHECKED_KINDS } from '../../isDriftAvailable';
import { dayBound } from '../../model/journal';
import { ActionButton } from '../common/ActionButton';
import { EntityField } from '../common/EntityField';
import { ChoicesField, Field } from '../common/fields';
import { Columns } from '../common/layout';
import { Panel } from '../common/Panel';

const NAMES = [
  ...['from', 'to', 'entityRef', 'team'],
  ...['environment', 'cluster', 'namespace'],
];

/** The filter in the address: as the API takes it, and as it is written there. */
export function useChangeFilter() {
  const url = useUrlState();
  const filter: ChangeFilter = {
    from: dayBound(url.one('from'), 'startOf'),
    to: dayBound(url.one('to'), 'endOf'),
    entityRef: url.one('entityRef'),
    team: url.all('team'),
    environment: url.all('environment'),
    cluster: url.all('cluster'),
    namespace: url.all('namespace'),
  };
  const written = Object.fromEntries(NAMES.map(name => [name, url.all(name)]));
  const isFiltered = Object.values(written).flat().length > 0;
  return { filter, written, isFiltered };
}

export function ChangeFilters() {
  const url = useUrlState();
  const { isFiltered } = useChangeFilter();
  const facets = useApiQuery('getFacets', {}).value;
  const { list, date } = useUrlFields();
  const clear = () =>
    url.change(Object.fromEntries(NAMES.map(name => [name, []])));
  return (
    <Panel
      title="Filters"
      action={
        isFiltered && <ActionButton onClick={clear}>Clear filters</ActionButton>
      }
    >
      <Columns minWidth="13rem" gap={1.5}>
        <Field label="From" {...date('from')} />
        <Field label="To" {...date('to')} />
        <EntityField
          label="Service"
          kinds={CHECKED_KINDS}
          value={url.all('entityRef')}
          onChange={refs => url.change({ entityRef: refs.at(-1) })}
        />
        <EntityField label="Team" kinds={['group']} {...list('team')} />
        <ChoicesField
          label="Environment"
          options={facets?.environments}
          anyName
          {...list('environment')}
        />
        <ChoicesField
          label="Cluster"
          options={facets?.clusters}
          anyName
          {...list('cluster')}
        />
        <ChoicesField label="Namespace" anyName {...list('namespace')} />
      </Columns>
    </Panel>
  );
}
