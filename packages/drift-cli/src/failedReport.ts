import { type Report, messageOf } from 'backstage-plugin-drift-engine';

/** A script or a CI summary needs a report even when nothing could be read. */
export function failedReport(error: unknown): Report {
  return {
    sync: 'Unknown',
    findings: [],
    ignored: [],
    ownedByOthers: [],
    notCompared: [],
    errors: [messageOf(error)],
    objectCount: 0,
  };
}
