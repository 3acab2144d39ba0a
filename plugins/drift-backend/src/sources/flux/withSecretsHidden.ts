import type { DesiredState } from 'backstage-plugin-drift-engine';
import type { SourceTarget } from 'backstage-plugin-drift-node';
import type { FluxCluster } from './FluxCluster';
import type { SecretHistory } from './SecretHistory';
import type { FluxSpec } from './findFluxTargets';
import { withoutRevealing } from './secrecy';
import { helmValueForms, variableForms } from './secretForms';

// A shorter value is part of many names by chance.
const SHORTEST_TELLING = 8;

/** Live objects hold what earlier commits took from the Secrets, whether or not this one does. */
export function withSecretsHidden(
  desired: DesiredState,
  { name, spec, namespace }: SourceTarget<FluxSpec>,
  cluster: FluxCluster,
  history: SecretHistory,
): DesiredState {
  const formsOf = (text: string) =>
    spec.kind === 'Kustomization'
      ? variableForms(text.replaceAll('\n', ''))
      : helmValueForms(text);
  const held = [...cluster.secretsRead].flatMap(([secret, values]) =>
    history.remember(`${cluster.name} ${secret}`, values.flatMap(formsOf)),
  );
  // Kept by target too, since its spec may drop a Secret.
  const sensitive = history
    .remember(name, [...(desired.sensitive ?? []), ...held])
    .filter(Boolean)
    .sort();
  const telling = sensitive.filter(text => text.length >= SHORTEST_TELLING);
  return {
    ...desired,
    sensitive,
    deployed: withoutRevealing(desired.deployed, telling, namespace),
  };
}
