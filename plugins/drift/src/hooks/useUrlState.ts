import { useSearchParams } from 'react-router-dom';

export type UrlChanges = Record<string, string | string[] | undefined>;

const IS_PAGE = /page$/i;

/** State that lives in the address, so that a link or the Back button restores it. */
export function useUrlState() {
  const [params, setParams] = useSearchParams();
  return {
    one: (name: string) => params.get(name) || undefined,
    all: (name: string) => params.getAll(name).filter(Boolean),
    /** Any change but that of a page leads each list to its first page. */
    change(changes: UrlChanges, options?: { replace: boolean }) {
      const next = new URLSearchParams(params);
      if (!Object.keys(changes).every(name => IS_PAGE.test(name)))
        for (const name of params.keys())
          if (IS_PAGE.test(name)) next.delete(name);
      for (const [name, values] of Object.entries(changes)) {
        next.delete(name);
        for (const value of [values].flat())
          if (value) next.append(name, value);
      }
      setParams(next, options);
    },
  };
}
