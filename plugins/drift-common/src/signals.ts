/**
 * The signals channel on which an entity's changes are announced. A signal
 * carries no data: listeners refetch through the authorized API.
 *
 * @public
 */
export function driftSignalChannel(entityRef: string): string {
  return `drift:${entityRef.toLocaleLowerCase('en-US')}`;
}
