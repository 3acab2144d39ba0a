import { EntityRefLink } from '@backstage/plugin-catalog-react';

/** A user or group, linked to its catalog page. */
export function CatalogLink({ entityRef }: { entityRef: string }) {
  return (
    <EntityRefLink
      entityRef={entityRef}
      defaultKind={entityRef.split(':')[0]}
      hideIcon
    />
  );
}
