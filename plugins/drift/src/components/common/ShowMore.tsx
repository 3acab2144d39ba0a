import Button from '@material-ui/core/Button';
import { type ReactNode, useState } from 'react';
import { Stack } from './layout';

interface ShowMoreProps<Item> {
  items: Item[];
  step: number;
  children: (shown: Item[]) => ReactNode;
}

/** Renders a long list a few items at a time. */
export function ShowMore<Item>({ items, step, children }: ShowMoreProps<Item>) {
  const [limit, setLimit] = useState(step);
  const remaining = items.length - limit;
  return (
    <Stack>
      {children(items.slice(0, limit))}
      {remaining > 0 && (
        <div>
          <Button
            size="small"
            color="primary"
            onClick={() => setLimit(limit + step)}
          >
            {remaining > step
              ? `Show ${step} more of ${remaining}`
              : `Show ${remaining} more`}
          </Button>
        </div>
      )}
    </Stack>
  );
}
