import { useApiQuery } from '../../hooks/useApiQuery';
import { shortRef } from '../../model/text';
import { ChoicesField } from '../common/fields';
import { Columns, Together } from '../common/layout';
import { Panel } from '../common/Panel';
import { Muted } from '../common/text';
import { Toggle } from '../common/Toggle';
import type { FleetState } from './useFleetState';

export function FleetFilters({
  state: { scope, change, isMine, viewer },
}: {
  state: FleetState;
}) {
  const { value: facets, failure } = useApiQuery('getFacets', {});
  const bind = (name: 'team' | 'system' | 'environment' | 'cluster') => ({
    options: facets?.[`${name}s`],
    value: scope[name],
    onChange: (values: string[]) => change({ [name]: values }),
  });
  return (
    <Panel
      title="Filters"
      action={
        <Together>
          <Toggle
            pressed={isMine}
            onClick={() =>
              change({ mine: undefined, team: viewer.value?.teams })
            }
          >
            My teams
          </Toggle>
          <Toggle
            pressed={!scope.mine && scope.team.length === 0}
            onClick={() => change({ mine: 'false', team: [] })}
          >
            All teams
          </Toggle>
        </Together>
      }
    >
      <Columns minWidth="13rem" gap={1.5}>
        <ChoicesField
          label="Team"
          describe={shortRef}
          {...bind('team')}
          onChange={team =>
            change({ team, mine: team.length ? undefined : 'false' })
          }
        />
        <ChoicesField label="System" describe={shortRef} {...bind('system')} />
        <ChoicesField label="Environment" {...bind('environment')} />
        <ChoicesField label="Cluster" {...bind('cluster')} />
      </Columns>
      {failure && !facets && (
        <Muted>Could not load the choices: {failure.message}</Muted>
      )}
    </Panel>
  );
}
