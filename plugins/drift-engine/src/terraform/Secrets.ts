import { KnownSecrets } from '../credentials/KnownSecrets';
import { HIDDEN } from '../credentials/spans';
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

/** A plan's sensitive values. Providers copy them into attributes that carry no mark. */
export class Secrets {
  private readonly known = new KnownSecrets();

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
    return this.known.equals(String(value)) || this.isIn(String(value));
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
    return this.known.findIn(text).length > 0;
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
      this.known.addExactly(String(value));
    }
  }
}
