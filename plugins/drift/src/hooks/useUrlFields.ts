import { useUrlState } from './useUrlState';

/** The props that bind a filter's field to a parameter of the address. */
export function useUrlFields() {
  const url = useUrlState();
  return {
    list: (name: string) => ({
      value: url.all(name),
      onChange: (values: string[]) => url.change({ [name]: values }),
    }),
    date: (name: string) => ({
      type: 'date',
      InputLabelProps: { shrink: true },
      value: url.one(name)?.slice(0, 10),
      onChange: (value: string) =>
        url.change({ [name]: value }, { replace: true }),
    }),
  };
}
