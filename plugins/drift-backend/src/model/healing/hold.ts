export interface HealHold {
  findingId: string;
  /** The hold ends when the live value changes. Without this it stands at any value. */
  liveHash?: string;
  reason: string;
  until: string;
}
