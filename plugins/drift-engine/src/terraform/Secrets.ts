import { HIDDEN } from '../compare/mask';
import { type Json, get, isMap } from '../model/json';
import {
  type Marks,
  entriesOf,
  isMarked,
  marksBelow,
  sensitiveMarks,
} from './marks';
import type { TerraformPlan } from './parsePlan';
import { stateOf } from './state';

// Shorter ones occur in unrelated text by chance, so they must match whole.
const SHORTEST_SOUGHT = 4;

/** A plan's sensitive values. Providers copy them into attributes that carry no mark. */
export class Secrets {
  private readonly whole = new Set<string>();
  private readonly sought = new Set<string>();

  constructor(plan: TerraformPlan) {
    for (const { type, change } of [
      ...(plan.resource_drift ?? []),
      ...(plan.resource_changes ?? []),
    ])
      this.collectChange(change, type);
    for (const [, change] of entriesOf(plan.output_changes))
      this.collectChange(change, 'output');
    for (const { values, sensitive } of stateOf(plan))
      this.collect(values, sensitive);
    const declared = get(plan.configuration, 'root_module', 'variables');
    for (const [name, variable] of entriesOf(declared))
      this.collect(get(plan.variables, String(name), 'value'), [
        get(variable, 'sensitive'),
      ]);
  }

  /** Whether nothing of the value may show, not even its keys. */
  covers(value: Json | undefined, marks: Marks): boolean {
    if (value === undefined || value === null) return false;
    if (isMarked(marks)) return true;
    if (isMap(value)) return Object.keys(value).some(key => this.isIn(key));
    if (Array.isArray(value) || typeof value === 'boolean') return false;
    return this.whole.has(String(value)) || this.isIn(String(value));
  }

  hide(value: Json | undefined, marks: Marks): Json | undefined {
    if (this.covers(value, marks)) return HIDDEN;
    if (Array.isArray(value))
      return value.map(
        (item, index) => this.hide(item, marksBelow(marks, index)) ?? null,
      );
    if (!isMap(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, child]) => [
        key,
        this.hide(child, marksBelow(marks, key)),
      ]),
    );
  }

  private isIn(text: string): boolean {
    if (text.length < SHORTEST_SOUGHT) return false;
    for (const secret of this.sought) if (text.includes(secret)) return true;
    return false;
  }

  private collectChange(change: Json | undefined, type: string): void {
    const marks = sensitiveMarks(type, [
      get(change, 'before_sensitive'),
      get(change, 'after_sensitive'),
    ]);
    this.collect(get(change, 'before'), marks);
    this.collect(get(change, 'after'), marks);
  }

  private collect(value: Json | undefined, marks: Marks): void {
    if (!marks.some(Boolean)) return;
    if (typeof value === 'object') {
      for (const [key, child] of entriesOf(value))
        this.collect(child, marksBelow(marks, key));
    } else if (isMarked(marks) && value && value !== true) {
      const text = String(value);
      this.whole.add(text);
      if (text.length < SHORTEST_SOUGHT) return;
      this.sought
        .add(text)
        .add(JSON.stringify(text).slice(1, -1))
        .add(Buffer.from(text).toString('base64'));
    }
  }
}
