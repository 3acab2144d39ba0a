import { LimitError } from '../model/errors';
import { type Json, isMap } from '../model/json';
import { LIMITS, MAP_LIMITS, formatMebibytes } from './limits';
import { SourceBudget } from './SourceBudget';

export function tooDeep(place: string): LimitError {
  return new LimitError(
    `${place}: nested deeper than the limit of ${LIMITS.nesting} levels`,
  );
}

export function tooLarge(place: string): LimitError {
  return new LimitError(
    `${place}: with its aliases expanded, the document exceeds the limit of ${LIMITS.values} values or ${formatMebibytes(LIMITS.sourceBytes)}`,
  );
}

/** Aliases share their value, so a small file can stand for an enormous one. */
function expandedSizeOf(root: Json, place: string) {
  let keys = 0;
  let values = 0;
  let characters = 0;
  const visit = (value: Json | undefined, depth: number) => {
    if (typeof value === 'string') characters += value.length;
    for (const key of isMap(value) ? Object.keys(value) : []) {
      keys++;
      characters += key.length;
    }
    if (++values > LIMITS.values || characters > LIMITS.sourceBytes)
      throw tooLarge(place);
    if (depth > LIMITS.nesting) throw tooDeep(place);
    if (typeof value === 'object' && value)
      for (const child of Object.values(value)) visit(child, depth + 1);
  };
  visit(root, 0);
  return { keys, values, characters };
}

export function spendOn(
  budget: SourceBudget,
  value: Json,
  file: string,
  place = file,
): void {
  const { keys, values, characters } = expandedSizeOf(value, place);
  budget.spend('sourceValues', keys + values, file);
  budget.spend('sourceBytes', characters, file);
}

/** For values that come from several files. Writing them out expands their aliases. */
export function requireFewValues(values: Json): void {
  spendOn(new SourceBudget(MAP_LIMITS), values, 'The values');
}
