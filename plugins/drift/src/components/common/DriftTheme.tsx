import { type Theme, ThemeProvider } from '@material-ui/core/styles';
import type { ReactNode } from 'react';

/** Each `--bui-*` token has a fallback for apps without Backstage UI's styles. */
export const MONOSPACE = 'var(--bui-font-monospace, monospace)';

function matchBackstageUi(theme: Theme): Theme {
  const { typography, overrides } = theme;
  const fontFamily = `var(--bui-font-regular, ${typography.fontFamily})`;
  const heading = {
    fontFamily,
    fontWeight: 600,
    lineHeight: 1.4,
    marginBottom: 0,
  };
  return {
    ...theme,
    shape: { borderRadius: 8 },
    typography: {
      ...typography,
      fontFamily,
      h6: { ...heading, fontSize: '1.25rem' },
      subtitle1: { ...heading, fontSize: '1rem' },
      subtitle2: { ...heading, fontSize: '0.875rem' },
      body1: { ...typography.body1, fontFamily, fontSize: '0.875rem' },
      body2: { ...typography.body2, fontFamily },
      caption: { ...typography.caption, fontFamily },
      button: {
        ...typography.button,
        fontFamily,
        fontWeight: 600,
        textTransform: 'none',
      },
    },
    overrides: {
      ...overrides,
      MuiDialogActions: { root: { padding: theme.spacing(2, 3) } },
    },
    props: { ...theme.props, MuiButton: { disableElevation: true } },
  };
}

/** Makes Material UI look at home among the Backstage UI cards around it. */
export function DriftTheme({ children }: { children: ReactNode }) {
  return <ThemeProvider theme={matchBackstageUi}>{children}</ThemeProvider>;
}
