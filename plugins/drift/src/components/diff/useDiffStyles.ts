import { alpha, makeStyles } from '@material-ui/core/styles';
import { MONOSPACE } from '../common/DriftTheme';
import { toneStyles } from '../common/tones';

export const useDiffStyles = makeStyles(theme => {
  const tones = toneStyles(theme);
  const border = `1px solid ${theme.palette.divider}`;
  const changedSide = (tone: typeof tones.info) => ({
    ...tone,
    // A bar, because a minus sign would read as part of a number.
    boxShadow: `inset 3px 0 ${tone.color}`,
    '& mark': {
      color: 'inherit',
      backgroundColor: alpha(tone.color, 0.16),
      borderRadius: 2,
      fontWeight: 700,
    },
  });

  return {
    frame: {
      border,
      borderRadius: theme.shape.borderRadius,
      overflow: 'hidden',
    },
    table: {
      width: '100%',
      tableLayout: 'fixed',
      borderCollapse: 'collapse',
      '& th': {
        ...theme.typography.caption,
        fontWeight: 600,
        textAlign: 'left',
        borderBottom: border,
      },
      '& th, & td': {
        padding: theme.spacing(0.25, 1, 0.25, 1.5),
        verticalAlign: 'top',
      },
      '& th + th, & td + td': { borderLeft: border },
    },
    line: {
      fontFamily: MONOSPACE,
      fontSize: '0.8125rem',
      whiteSpace: 'pre-wrap',
      overflowWrap: 'anywhere',
      // Keeps an empty line as tall as any other.
      height: theme.spacing(3),
    },
    // Not red and green: neither side is the wrong one.
    desired: changedSide(tones.info),
    live: changedSide(tones.warning),
    absent: { color: theme.palette.text.secondary, fontStyle: 'italic' },
    fold: {
      backgroundColor: theme.palette.action.hover,
      '& button': { padding: 0, fontWeight: 400 },
    },
    // One column: an unchanged line once, a changed one from each side.
    stacks: {
      [theme.breakpoints.down('xs')]: {
        '& thead, & $absent, & td + $line:not($live)': { display: 'none' },
        '&, & tbody, & tr': { display: 'block' },
        '& td': { display: 'flow-root', height: 'auto' },
        '& $line': { fontSize: '0.75rem' },
        '& $desired::before': { content: '"Git"', float: 'right' },
        '& $live::before': { content: '"Live"', float: 'right' },
      },
    },
  };
});
