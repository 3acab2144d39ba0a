/**
 * A fault of an entity's annotations, or a refusal by the admin's scopes. The card shows its message.
 *
 * @public
 */
export class TargetError extends Error {
  readonly name = 'TargetError';

  /** With `suggestedConfig`, it is a refusal. */
  constructor(
    message: string,
    readonly suggestedConfig?: string,
  ) {
    super(message);
  }
}
