import { useRef } from 'react';
import type { JournalFilter } from '../../api/inputs';
import { usePagedQuery } from '../../hooks/usePagedQuery';
import type { JournalScope } from '../../model/journal';
import { ActionButton } from '../common/ActionButton';
import { Answer } from '../common/Answer';
import { DividedList, Stack } from '../common/layout';
import { Pager } from '../common/Pager';
import { Muted } from '../common/text';
import type { Undoing } from '../writes/UndoButton';
import { JournalItem } from './JournalItem';

interface JournalListProps {
  filter: JournalFilter;
  scope: JournalScope;
  pageSize?: number;
  emptyText?: string;
  undoing?: Undoing;
}

/** A timeline, newest first. */
export function JournalList({
  filter,
  scope,
  pageSize = 10,
  emptyText = 'Nothing has happened yet.',
  undoing,
}: JournalListProps) {
  const query = usePagedQuery(
    'listJournal',
    { ...filter, limit: pageSize },
    scope === 'all' ? 'page' : undefined,
  );
  const top = useRef<HTMLDivElement>(null);

  function showOlderFromTop() {
    query.pages.showNext?.();
    top.current?.focus();
  }

  return (
    <Stack gap={1.5}>
      {/* Above the entries, where it stays put while a page loads. */}
      {(query.pages.showNext || query.pages.showPrevious) && (
        <div ref={top} tabIndex={-1} style={{ outline: 'none' }}>
          <Pager pages={query.pages} labels={['Newer', 'Older']} />
        </div>
      )}
      <Answer query={query} subject="the journal">
        {({ items }) =>
          items.length === 0 ? (
            <Muted>{emptyText}</Muted>
          ) : (
            <DividedList>
              {items.map(entry => (
                <JournalItem
                  key={entry.id}
                  entry={entry}
                  scope={scope}
                  undoing={undoing}
                />
              ))}
            </DividedList>
          )
        }
      </Answer>
      {scope === 'all' && query.pages.showNext && (
        <ActionButton onClick={showOlderFromTop}>
          Show older entries
        </ActionButton>
      )}
    </Stack>
  );
}
