import { DriftContent } from '../components/DriftContent';
import { mockApi, renderDrift } from './renderDrift';

export async function showTab(status, journal?) {
  const api = mockApi(status, journal);
  return { api, ...(await renderDrift(<DriftContent />, api)) };
}
