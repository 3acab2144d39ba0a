import type { Target } from 'backstage-plugin-drift-common';
import { Badge } from '../common/Badge';
import { Disclosure } from '../common/Disclosure';
import { DividedList, Stack } from '../common/layout';
import { Notice } from '../common/Notice';
import { Code, Message, Muted } from '../common/text';

export function DeployerDetails({
  target: { deployer, sync },
}: {
  target: Target;
}) {
  if (!deployer) return null;
  const { name, settings, blindSpots, ignoreRules } = deployer;
  const broad = ignoreRules.filter(rule => rule.broad).length;
  const seesMore =
    (sync === 'OutOfSync' || sync === 'Excepted') &&
    deployer.sync !== 'OutOfSync';
  return (
    <Stack>
      {settings.length > 0 && (
        <Muted>
          {settings
            .map(setting => `${setting.name}: ${setting.value}`)
            .join(' · ')}
        </Muted>
      )}
      {seesMore && blindSpots && (
        <Notice tone="info" title={`Why ${name} does not report this`}>
          <Message>{blindSpots}</Message>
        </Notice>
      )}
      {ignoreRules.length > 0 && (
        <Disclosure
          title={`${name}’s ignore rules (${ignoreRules.length}${broad ? `, ${broad} broad` : ''})`}
        >
          <DividedList label="Ignore rules">
            {ignoreRules.map((rule, index) => (
              <li key={index}>
                <Code>{rule.description}</Code>{' '}
                {rule.broad && <Badge tone="warning">Hides a whole spec</Badge>}
              </li>
            ))}
          </DividedList>
        </Disclosure>
      )}
    </Stack>
  );
}
