import type { OperationId, Page } from 'backstage-plugin-drift-common';
import { useState } from 'react';
import type { InputOf, OutputOf } from '../api/DriftApi';
import { useApiQuery } from './useApiQuery';
import { useUrlState } from './useUrlState';

export interface PageTurner {
  pageNumber: number;
  showPrevious?: () => void;
  showNext?: () => void;
}

type PagedOperation = {
  [Id in OperationId]: OutputOf<Id> extends Page<unknown> ? Id : never;
}[OperationId];

/** One page of a list at a time. A new input starts at the first. With `parameter`, the address keeps the page. */
export function usePagedQuery<Id extends PagedOperation>(
  id: Id,
  input: InputOf<Id>,
  parameter?: 'page' | `${string}Page`,
) {
  const url = useUrlState();
  const key = JSON.stringify(input);
  // Cursors only lead forward, so the way back is remembered.
  const [position, setPosition] = useState({ key, trail: [] as string[] });
  if (position.key !== key) setPosition({ key, trail: [] });
  const remembered = position.key === key ? position.trail : [];
  const trail = parameter ? (url.one(parameter)?.split(',') ?? []) : remembered;
  const turnTo = (cursors: string[]) =>
    parameter
      ? url.change({ [parameter]: cursors.join() })
      : setPosition({ key, trail: cursors });
  const cursor = trail.at(-1);
  const query = useApiQuery(id, { ...input, cursor });
  const nextCursor = (query.value as Page<unknown> | undefined)?.nextCursor;
  const pages: PageTurner = {
    pageNumber: trail.length + 1,
    showPrevious: cursor ? () => turnTo(trail.slice(0, -1)) : undefined,
    showNext: nextCursor
      ? () => !query.superseded && turnTo([...trail, nextCursor])
      : undefined,
  };
  return { ...query, pages };
}
