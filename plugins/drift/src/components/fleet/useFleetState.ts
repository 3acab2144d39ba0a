import type { FleetFilter, FleetScope } from '../../api/inputs';
import { useApiQuery } from '../../hooks/useApiQuery';
import { useUrlState } from '../../hooks/useUrlState';

/** The overview's filters, order and page, all kept in the address. */
export function useFleetState() {
  const url = useUrlState();
  const team = url.all('team');
  const viewer = useApiQuery('getViewer', {});
  const myTeams = viewer.value?.teams;
  const scope = {
    mine: team.length === 0 && url.one('mine') !== 'false',
    team,
    system: url.all('system'),
    environment: url.all('environment'),
    cluster: url.all('cluster'),
  } satisfies FleetScope;
  const filter = {
    ...scope,
    sync: url.all('sync'),
    health: url.all('health'),
    search: url.one('search'),
    sort: url.one('sort'),
    order: url.one('order'),
  } satisfies FleetFilter;
  const page = Number(url.one('page'));
  return {
    scope,
    filter,
    pageNumber: Number.isSafeInteger(page) && page > 1 ? page : 1,
    change: url.change,
    viewer,
    isMine:
      scope.mine ||
      (myTeams?.length === team.length &&
        myTeams.every(one => team.includes(one))),
  };
}

export type FleetState = ReturnType<typeof useFleetState>;
