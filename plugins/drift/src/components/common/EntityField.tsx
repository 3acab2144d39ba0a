import { parseEntityRef, stringifyEntityRef } from '@backstage/catalog-model';
import { useApi } from '@backstage/core-plugin-api';
import { catalogApiRef } from '@backstage/plugin-catalog-react';
import TextField from '@material-ui/core/TextField';
import Autocomplete from '@material-ui/lab/Autocomplete';
import { useEffect, useId, useState } from 'react';
import { useSettled } from '../../hooks/useSettled';
import { shortRef } from '../../model/text';
import { useStableList, withTypedText } from './fields';

const SUGGESTIONS = 20;

function toRef(typed: string, kinds: string[]): string {
  try {
    const ref = parseEntityRef(typed.trim(), { defaultKind: kinds[0] });
    // A cluster's username, such as `system:admin`, only looks like a ref.
    return kinds.includes(ref.kind.toLowerCase())
      ? stringifyEntityRef(ref)
      : typed.trim();
  } catch {
    // The backend says what is wrong with it.
    return typed;
  }
}

function useSuggestions(kinds: string[], term: string | undefined): string[] {
  const catalog = useApi(catalogApiRef);
  const [refs, setRefs] = useState<string[]>([]);
  useEffect(() => {
    if (term === undefined) return undefined;
    let isCurrent = true;
    catalog
      .queryEntities({
        filter: { kind: kinds },
        fullTextFilter: { term, fields: ['metadata.name'] },
        orderFields: { field: 'metadata.name', order: 'asc' },
        fields: ['kind', 'metadata.namespace', 'metadata.name'],
        limit: SUGGESTIONS,
      })
      .then(
        ({ items }) => isCurrent && setRefs(items.map(stringifyEntityRef)),
        // A name can still be typed.
        () => isCurrent && setRefs([]),
      );
    return () => {
      isCurrent = false;
    };
  }, [catalog, kinds, term]);
  return refs;
}

interface EntityFieldProps {
  label: string;
  /** The kinds to suggest. The first is assumed for a bare name. */
  kinds: string[];
  problem?: string;
  value: string[];
  onChange: (entityRefs: string[]) => void;
}

/** Suggests catalog entities, and takes any name: the journal outlives them. */
export function EntityField({
  label,
  kinds,
  problem,
  value,
  onChange,
}: EntityFieldProps) {
  const [typed, setTyped] = useState<string>();
  const options = useSuggestions(useStableList(kinds), useSettled(typed));
  const choose = (chosen: string[]) =>
    onChange([...new Set(chosen.map(text => toRef(text, kinds)))]);
  return (
    <Autocomplete
      id={useId()}
      multiple
      freeSolo
      size="small"
      options={options}
      getOptionLabel={shortRef}
      value={useStableList(value)}
      onOpen={() => setTyped(current => current ?? '')}
      onInputChange={(event, text) => event && setTyped(text)}
      onChange={(_event, chosen) => choose(chosen)}
      renderInput={props => (
        <TextField
          {...props}
          variant="outlined"
          label={label}
          error={Boolean(problem)}
          helperText={problem}
          onBlur={withTypedText(text => choose([...value, text]))}
        />
      )}
    />
  );
}
