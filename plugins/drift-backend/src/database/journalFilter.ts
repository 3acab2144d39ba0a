import type { Knex } from 'knex';

export interface JournalFilter {
  ids?: string[];
  entityRefs?: string[];
  exceptEntityRefs?: string[];
  teams?: string[];
  people?: string[];
  types?: string[];
  findingId?: string;
  from?: string;
  to?: string;
}

type Condition = (query: Knex.QueryBuilder) => void;

/**
 * Copies of `query` that together give the entries that pass the filter.
 * Each can use an index, where one query with an `or` would read the whole journal.
 */
export function filteredQueries<Query extends Knex.QueryBuilder>(
  knex: Knex,
  query: Query,
  filter: JournalFilter,
): Query[] {
  const { teams, people, findingId } = filter;
  applyPlainFilters(query, filter);
  let queries = [query];
  const branch = (alternatives: Condition[]) => {
    queries = queries.flatMap(each =>
      alternatives.map(condition => each.clone().where(condition) as Query),
    );
  };
  if (teams) branch(ofTeams(knex, teams));
  if (people) branch(ofPeople(people));
  if (findingId) branch(ofFinding(findingId));
  return queries;
}

function applyPlainFilters(
  query: Knex.QueryBuilder,
  { ids, entityRefs, exceptEntityRefs, types, from, to }: JournalFilter,
): void {
  if (ids) query.whereIn('id', ids);
  if (entityRefs) query.whereIn('entity_ref', entityRefs);
  if (exceptEntityRefs) query.whereNotIn('entity_ref', exceptEntityRefs);
  if (types) query.whereIn('type', types);
  if (from) query.where('at', '>=', from);
  if (to) query.where('at', '<=', to);
}

function ofTeams(knex: Knex, teams: string[]): Condition[] {
  const owned = knex('entities').select('entity_ref').whereIn('owner', teams);
  return [
    query => query.whereIn('owner', teams),
    // An entry that recorded no owner goes by the entity's present one.
    query => query.whereNull('owner').whereIn('entity_ref', owned),
  ];
}

function ofPeople(people: string[]): Condition[] {
  return [
    query => query.whereIn('journal.actor', people),
    query => query.whereIn('person', people),
  ];
}

function ofFinding(id: string): Condition[] {
  const alone: Condition = query => query.where({ finding_id: id });
  // An entry about several findings has their ids only in its details. An id holds no wildcard.
  const amongSeveral: Condition = query =>
    query.whereNull('finding_id').where('details', 'like', `%"id":"${id}"%`);
  return /^[\da-f]+$/.test(id) ? [alone, amongSeveral] : [alone];
}
