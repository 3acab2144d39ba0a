import Tab from '@material-ui/core/Tab';
import Tabs from '@material-ui/core/Tabs';
import type { EntityStatus } from 'backstage-plugin-drift-common';
import { useState } from 'react';
import { HistoryPanel } from './changes/HistoryPanel';
import { Stack } from './common/layout';
import { ResponsibilitiesPanel } from './exceptions/ResponsibilitiesPanel';
import { JournalPanel } from './journal/JournalPanel';
import { SetUpPanel } from './status/SetUpPanel';
import type { StartTask } from './tasks/Task';

// Four must fit on a phone.
const TAB_STYLE = {
  minWidth: 0,
  paddingInline: 8,
  opacity: 1,
  fontSize: '0.875rem',
  fontWeight: 400,
  letterSpacing: 0,
};

interface BackgroundProps {
  status: EntityStatus;
  onStart: StartTask;
}

/** The foot of the tab: what is looked up now and then, one panel at a time. */
export function Background(props: BackgroundProps) {
  const { entityRef } = props.status;
  const panels = {
    History: <HistoryPanel entityRef={entityRef} />,
    Journal: <JournalPanel {...props} />,
    'Set-up': <SetUpPanel {...props} />,
    Responsibilities: <ResponsibilitiesPanel entityRef={entityRef} />,
  };
  const [shown, show] = useState<keyof typeof panels>('History');
  return (
    <Stack>
      <Tabs
        aria-label="More about this service"
        variant="scrollable"
        scrollButtons="off"
        indicatorColor="primary"
        value={shown}
        onChange={(_event, name) => show(name)}
      >
        {Object.keys(panels).map(name => (
          <Tab key={name} value={name} label={name} style={TAB_STYLE} />
        ))}
      </Tabs>
      <div role="tabpanel" aria-label={shown}>
        {panels[shown]}
      </div>
    </Stack>
  );
}
