import type { FieldPath } from '../../model/fieldPath';
import { type Json, get, isMap } from '../../model/json';
import { unsupported } from '../parse';

/** A computed value has no path. */
interface Found {
  value: Json | undefined;
  path?: FieldPath;
}
type Filter = (input: Found) => Found[];

const TOKEN = /(?<!\\)"(?:[^"\\]|\\.)*"|\.?[A-Za-z_]\w*|-?\d+|[=!]=|\S/g;
const LITERAL = /^("|-?\d|(true|false|null)$)/;
const LONGEST_EXPRESSION = 2000;
const TEXT_TESTS = new Map<string, (text: string, part: string) => boolean>([
  ['startswith', (text, part) => text.startsWith(part)],
  ['endswith', (text, part) => text.endsWith(part)],
  ['contains', (text, part) => text.includes(part)],
]);

const isTrue = ({ value }: Found) =>
  value !== false && value !== null && value !== undefined;

const child =
  (step: string | number): Filter =>
  ({ value, path }) => {
    if (typeof step === 'string')
      return [{ value: get(value, step), path: path && [...path, step] }];
    if (!Array.isArray(value)) return [];
    const index = step < 0 ? value.length + step : step;
    return [{ value: value[index], path: path && [...path, index] }];
  };

const children: Filter = input => {
  const { value } = input;
  const names = isMap(value) ? Object.keys(value) : [];
  const steps: Array<string | number> = Array.isArray(value)
    ? [...value.keys()]
    : names;
  return steps.flatMap(step => child(step)(input));
};

const piped =
  (first: Filter, second: Filter): Filter =>
  input =>
    first(input).flatMap(second);

/** Parses by jq's precedence: `|`, then `,`, `or`, `and`, comparisons and paths. */
class Parser {
  private readonly tokens: string[];

  constructor(private readonly expression: string) {
    this.tokens = expression.match(TOKEN) ?? [];
  }

  parse(): Filter {
    if (this.expression.length > LONGEST_EXPRESSION) this.refuse();
    const filter = this.pipeline();
    return this.tokens.length ? this.refuse() : filter;
  }

  private pipeline(): Filter {
    const first = this.alternatives();
    return this.take('|') ? piped(first, this.pipeline()) : first;
  }

  private alternatives(): Filter {
    const filters = [this.disjunction()];
    while (this.take(',')) filters.push(this.disjunction());
    // Without repeats, a chain of `.,.` cannot double its results at each step.
    return input => [
      ...new Map(
        filters
          .flatMap(filter => filter(input))
          .map(found => [
            found.path ? JSON.stringify(found.path) : found.value,
            found,
          ]),
      ).values(),
    ];
  }

  private disjunction(): Filter {
    const left = this.conjunction();
    if (!this.take('or')) return left;
    const right = this.disjunction();
    return input => [
      { value: left(input).some(isTrue) || right(input).some(isTrue) },
    ];
  }

  private conjunction(): Filter {
    const left = this.comparison();
    if (!this.take('and')) return left;
    const right = this.conjunction();
    return input => [
      { value: left(input).some(isTrue) && right(input).some(isTrue) },
    ];
  }

  private comparison(): Filter {
    const left = this.path();
    const wantsEqual = this.take('==');
    if (!wantsEqual && !this.take('!=')) return left;
    const literal = this.literal();
    return input =>
      left(input).map(({ value = null }) => ({
        value: (value === literal) === wantsEqual,
      }));
  }

  private path(): Filter {
    let filter = this.tokens[0]?.startsWith('.')
      ? (input: Found) => [input]
      : this.call();
    for (;;) {
      if (/^\.\w/.test(this.tokens[0] ?? '')) {
        filter = piped(filter, child(this.tokens.shift()!.slice(1)));
      } else if (this.take('.')) {
        if (this.tokens[0]?.startsWith('.')) this.refuse();
        if (this.tokens[0]?.startsWith('"'))
          filter = piped(filter, child(String(this.literal())));
      } else if (this.take('[')) {
        filter = piped(
          filter,
          this.take(']') ? children : this.closed(']', child(this.step())),
        );
      } else if (!this.take('?')) {
        return filter;
      }
    }
  }

  private call(): Filter {
    if (this.take('(')) return this.closed(')', this.pipeline());
    if (this.take('not')) return input => [{ value: !isTrue(input) }];
    const name = this.tokens.shift() ?? '';
    if (!this.take('(')) this.refuse();
    if (name === 'select') {
      const condition = this.closed(')', this.pipeline());
      return input => (condition(input).some(isTrue) ? [input] : []);
    }
    const argument = this.closed(')', this.literal());
    if (typeof argument !== 'string') return this.refuse();
    if (name === 'has')
      return ({ value }) => [{ value: get(value, argument) !== undefined }];
    const test = TEXT_TESTS.get(name) ?? this.refuse();
    return ({ value }) =>
      typeof value === 'string' ? [{ value: test(value, argument) }] : [];
  }

  private step(): string | number {
    const step = this.literal();
    return typeof step === 'string' || typeof step === 'number'
      ? step
      : this.refuse();
  }

  private literal(): Json {
    const token = this.tokens.shift() ?? '';
    try {
      return LITERAL.test(token) ? JSON.parse(token) : this.refuse();
    } catch {
      return this.refuse();
    }
  }

  private closed<T>(bracket: string, inside: T): T {
    return this.take(bracket) ? inside : this.refuse();
  }

  private take(token: string): boolean {
    return this.tokens[0] === token && Boolean(this.tokens.shift());
  }

  private refuse(): never {
    throw unsupported(
      'jqPathExpressions',
      `Drift cannot evaluate ${this.expression.slice(0, 200)}`,
    );
  }
}

/** The fields that a jq path expression names. Throws for what lies outside the subset. */
export function compileJqPath(
  expression: string,
): (object: Json) => FieldPath[] {
  const filter = new Parser(expression).parse();
  return object =>
    filter({ value: object, path: [] }).flatMap(({ value, path }) =>
      path && value !== undefined ? [path] : [],
    );
}
