import { makeStyles } from '@material-ui/core/styles';
import type { ReactNode } from 'react';
import { DataTable } from './DataTable';

const useStyles = makeStyles(theme => ({
  table: {
    tableLayout: 'fixed',
    '&&': { overflowWrap: 'anywhere' },
    '& th, & td': { verticalAlign: 'top' },
    '& tbody th': { fontWeight: 400 },
    '& tr': { breakInside: 'avoid' },
    '& a': { textDecoration: 'underline' },
    [`@media screen and (max-width: ${theme.breakpoints.values.sm}px)`]: {
      '&, & tbody, & tr, & tbody th': { display: 'block' },
      '&&': { minWidth: '0 !important' },
      '& thead': { display: 'none' },
      '& tr': { padding: theme.spacing(1, 0) },
      '&& th, && td': { padding: theme.spacing(0.25, 0) },
      '& td': {
        display: 'grid',
        gridTemplateColumns: '6.5rem minmax(0, 1fr)',
        gap: theme.spacing(1),
      },
      '& td::before': {
        content: 'attr(data-label)',
        color: theme.palette.text.secondary,
      },
    },
  },
}));

/** Below this, the table scrolls sideways. */
const NARROWEST_COLUMN_REM = 8;

export interface Column<Item> {
  title: string;
  width?: string;
  cell: (item: Item) => ReactNode;
}

interface RecordTableProps<Item> {
  label: string;
  /** The first names the row. */
  columns: Array<Column<Item>>;
  items: Item[];
  keyOf: (item: Item) => string;
}

/** A table whose text wraps. On a phone each row becomes a block, with its cells labelled. */
export function RecordTable<Item>({
  label,
  columns,
  items,
  keyOf,
}: RecordTableProps<Item>) {
  const [first, ...others] = columns;
  return (
    <DataTable
      label={label}
      className={useStyles().table}
      minWidth={`${columns.length * NARROWEST_COLUMN_REM}rem`}
    >
      <thead>
        <tr>
          {columns.map(({ title, width }, index) => (
            <th key={index} scope="col" style={{ width }}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {items.map(item => (
          <tr key={keyOf(item)}>
            <th scope="row">{first.cell(item)}</th>
            {others.map(({ title, cell }, index) => (
              <td key={index} data-label={title}>
                <div>{cell(item)}</div>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </DataTable>
  );
}
