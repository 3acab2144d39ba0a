import Typography from '@material-ui/core/Typography';
import type { Target } from 'backstage-plugin-drift-common';
import { fieldLabel } from '../../model/text';
import { Notice } from '../common/Notice';
import { ShowMore } from '../common/ShowMore';
import { Code } from '../common/text';

export function Conflicts({ target: { conflicts = [] } }: { target: Target }) {
  if (conflicts.length === 0) return null;
  return (
    <Notice tone="warning" title="Two owners can undo each other’s changes">
      <ShowMore items={conflicts} step={10}>
        {shown =>
          shown.map((conflict, index) => (
            <Typography variant="body2" key={index}>
              <Code>{fieldLabel(conflict)}</Code> is claimed by{' '}
              {conflict.owners.join(' and ')}
            </Typography>
          ))
        }
      </ShowMore>
    </Notice>
  );
}
