import { makeStyles } from '@material-ui/core/styles';
import type { ReactNode } from 'react';

const ROOT = '[data-drift-printable]';

// The portal's frame is not ours, so it is found by what it holds.
const useStyles = makeStyles({
  '@global': {
    '@media print': {
      [`body :not(:has(${ROOT}), ${ROOT}, ${ROOT} *), ${ROOT} button`]: {
        display: 'none !important',
      },
      [`:has(${ROOT})`]: {
        display: 'block !important',
        position: 'static !important',
        width: 'auto !important',
        height: 'auto !important',
        margin: '0 !important',
        padding: '0 !important',
        overflow: 'visible !important',
        background: 'none !important',
        colorScheme: 'light !important',
        transition: 'none !important',
      },
      [`${ROOT} *`]: {
        color: 'black !important',
        background: 'none !important',
        borderColor: 'silver !important',
        overflow: 'visible !important',
        textDecoration: 'none !important',
        transition: 'none !important',
      },
      [`${ROOT} table, ${ROOT} table p`]: { fontSize: '9pt' },
      [`${ROOT} h4`]: { breakAfter: 'avoid' },
    },
  },
});

/** While this is on the page, it is all that is printed, in black on white. */
export function Printable({ children }: { children: ReactNode }) {
  useStyles();
  return <div data-drift-printable>{children}</div>;
}
