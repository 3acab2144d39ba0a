import { DriftContent } from '../components/DriftContent';
import { click, mockApi, renderDrift } from './renderDrift';

/** With a journal, that is opened too. */
export async function showTab(status, journal?) {
  const api = mockApi(status, journal);
  const page = await renderDrift(<DriftContent />, api);
  if (journal) await click('Journal');
  return { api, ...page };
}
