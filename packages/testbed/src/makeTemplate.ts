// makeTemplate.ts FOLDER: leaves a new cluster's state there, for CONTROL_PLANE_TEMPLATE.
// Making keys and built-in objects is half of a control plane's start, and the tests start dozens.
import { startControlPlane } from './controlPlane';

void startControlPlane({ folder: process.argv[2] }).then(cluster =>
  cluster.stop(),
);
