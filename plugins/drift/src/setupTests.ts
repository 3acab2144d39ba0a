import { notifyManager } from '@tanstack/react-query';
import '@testing-library/jest-dom';
import { configure } from '@testing-library/react';
import { skipUnrelatedStyleRules } from './__testUtils__/quickStyles';

// The first render of a page loads its modules, which is slow on a busy machine.
jest.setTimeout(60_000);
configure({ asyncUtilTimeout: 10_000 });
skipUnrelatedStyleRules();

// So that `act` sees a cached answer's render, which otherwise waits for a timer.
notifyManager.setScheduler(notify => void Promise.resolve().then(notify));
