import {
  startArgoCd,
  startAuditRelay,
  startControlPlane,
  waitFor,
} from 'drift-testbed';
import { banner } from './banner';
import { choosePort, readOptions } from './options';
import { playPast } from './past/playPast';
import { setPodStatuses } from './podStatus';
import { Portal, USERS } from './portal';
import { causeDrift, deployServices } from './seed';
import { seedExceptions } from './seedExceptions';
import { type Service, runService } from './service';
import { State } from './state';
import { Warehouse } from './Warehouse';
import { snapshotKeyOf } from './writeAccess';

const REPORT_INTERVAL_MS = 60_000;
const TOKEN_RENEWAL_MS = 20 * 60_000;

async function main({ signal, atStop, stop }: Service): Promise<void> {
  const options = readOptions();
  const port = await choosePort(options.port);
  const state = new State(options.stateFolder);
  state.claim(options.fresh);
  const run = { since: new Date().toISOString(), isFirstRun: !state.isSeeded };

  console.log('Starting etcd, kube-apiserver and kube-controller-manager');
  const audit = await startAuditRelay();
  const cluster = await startControlPlane({
    users: USERS,
    auditWebhook: audit.url,
    folder: state.cluster,
    controllers: true,
  });
  atStop(() => cluster.stop());
  console.log('Starting Argo CD');
  // Its API is left out, since it would have to run without a sign-in.
  const argoCd = await startArgoCd(cluster, {
    withApi: false,
    pollSeconds: 20,
  });
  atStop(() => argoCd.stop());
  const { kubeconfig, userKubeconfigs: kubeconfigs } = cluster;
  void setPodStatuses(cluster, signal);
  const warehouse = new Warehouse(state, cluster);
  if (run.isFirstRun) {
    console.log('Deploying the services');
    await deployServices(cluster, state.repository);
    await warehouse.deploy();
    await playPast(state.database, snapshotKeyOf(state));
    await causeDrift(cluster, state.repository);
    state.markSeeded();
  }

  console.log('Starting the portal');
  const portal = await Portal.start(state, cluster, port);
  atStop(() => portal.daemon.stop(5000));
  const publish = (tokens: object) =>
    state.writeJson(state.env, {
      url: portal.url,
      kubeconfig,
      kubeconfigs,
      repo: state.repository,
      tokens,
    });
  const tokens = await portal.signInAll();
  audit.forwardTo(
    `${portal.url}/api/drift/clusters/demo/audit`,
    portal.auditToken,
  );
  const report = () => warehouse.report(portal.url, portal.reportToken);
  // A plan that fails must not end the demo: the target turns Unknown, as it would anywhere.
  const reportOrWarn = () =>
    report().catch(error => signal.aborted || console.error(error.message));
  await (run.isFirstRun
    ? waitFor(report, { intervalMs: 1000 })
    : reportOrWarn());
  setInterval(reportOrWarn, REPORT_INTERVAL_MS);
  await portal.waitForChecks(tokens.developer, run);
  if (run.isFirstRun) await seedExceptions(portal.url, tokens, cluster);
  publish(tokens);
  setInterval(() => portal.signInAll().then(publish, stop), TOKEN_RENEWAL_MS);
  console.log(
    await banner(portal.url, kubeconfigs.developer, state.repository),
  );

  const daemons = [
    ...cluster.daemons.values(),
    ...argoCd.daemons,
    portal.daemon,
  ];
  await Promise.race(daemons.map(daemon => daemon.ended));
  daemons.forEach(daemon => daemon.assertRunning());
}

runService(main);
