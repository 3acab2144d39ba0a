import { stringifyEntityRef } from '@backstage/catalog-model';
import type { TableColumn } from '@backstage/core-components';
import { CatalogTable } from '@backstage/plugin-catalog';
import {
  CatalogIndexPage,
  type CatalogTableRow,
} from '@backstage/plugin-catalog/alpha';
import {
  EntityKindPicker,
  EntityOwnerPicker,
} from '@backstage/plugin-catalog-react';
import { DriftCell, SummariesProvider } from './DriftCell';

const columns: Array<TableColumn<CatalogTableRow>> = [
  {
    ...CatalogTable.columns.createNameColumn({ defaultKind: 'component' }),
    width: '20%',
  },
  {
    title: 'Drift',
    width: '22%',
    sorting: false,
    render: ({ entity }) => (
      <DriftCell entityRef={stringifyEntityRef(entity)} />
    ),
  },
  { ...CatalogTable.columns.createOwnerColumn(), width: '14%' },
  {
    title: 'Description',
    field: 'entity.metadata.description',
    sorting: false,
  },
];

/** The catalog, with each service's drift beside it. */
export function DemoCatalogPage() {
  return (
    <SummariesProvider>
      <CatalogIndexPage
        columns={columns}
        actions={[]}
        filters={<DemoFilters />}
      />
    </SummariesProvider>
  );
}

function DemoFilters() {
  return (
    <>
      <EntityKindPicker initialFilter="component" />
      <EntityOwnerPicker />
    </>
  );
}
