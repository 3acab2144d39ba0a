import type { Gauge, Sample, Snapshot } from './gauges';

/** The series of one gauge. */
export class Series {
  private readonly known = new Map<string, Sample['labels']>();

  constructor(private readonly gauge: Gauge) {}

  /** One that has ended reads zero, since an exporter would go on giving its last value. */
  read(snapshot: Snapshot): Sample[] {
    const values = new Map<string, number>();
    for (const { value, labels } of this.gauge.read(snapshot)) {
      const key = JSON.stringify(labels);
      const before = values.get(key);
      values.set(
        key,
        before === undefined ? value : this.gauge.combine(before, value),
      );
      this.known.set(key, labels);
    }
    return [...this.known].map(([key, labels]) => ({
      labels,
      value: values.get(key) ?? 0,
    }));
  }
}
