import type { NotificationSeverity } from '@backstage/plugin-notifications-common';
import type { JournalEntry } from 'backstage-plugin-drift-common';

/** What some people are told. It never holds a field's value, since email and chat keep no permissions. */
export interface Message {
  /** A message is sent once per key. */
  key: string;
  topic: string;
  severity: NotificationSeverity;
  /** Users and groups. */
  recipients: string[];
  /** A user who need not hear of their own act. */
  except?: string;
  title: string;
  lines: string[];
  link: string;
  /** What it is about, for the listeners of its event. */
  entries: JournalEntry[];
}
