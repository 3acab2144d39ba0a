import type { ExceptionState } from './types/exceptions';

/**
 * The states of an exception that has not ended.
 *
 * @public
 */
export const OPEN_STATES: ExceptionState[] = ['pending', 'approved'];

/** @public */
export const isOpen = ({ state }: { state: ExceptionState }): boolean =>
  OPEN_STATES.includes(state);
