const RBAC = 'rbac.authorization.k8s.io';
const YEAR_SECONDS = 365 * 86_400;

interface Cluster {
  request(method: string, path: string, body?: object): Promise<string>;
  writeKubeconfig(user: string, token: string): string;
}

/** A cluster's service accounts, their tokens and their roles. */
export class Accounts {
  constructor(private readonly cluster: Cluster) {}

  /** Makes or changes a service account with cluster-wide rules: by default, it reads everything. */
  async createReader(
    name: string,
    rules: object[] = [
      { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] },
    ],
  ): Promise<{ token: string; kubeconfig: string }> {
    await this.putRbac('clusterroles', { metadata: { name }, rules });
    const accounts = '/api/v1/namespaces/kube-system/serviceaccounts';
    await this.cluster
      .request('GET', `${accounts}/${name}`)
      .catch(() =>
        this.cluster.request('POST', accounts, { metadata: { name } }),
      );
    await this.bindRole(name, name, [
      { kind: 'ServiceAccount', namespace: 'kube-system', name },
    ]);
    const token = await this.createToken('kube-system', name);
    return { token, kubeconfig: this.cluster.writeKubeconfig(name, token) };
  }

  async createToken(
    namespace: string,
    serviceAccount: string,
  ): Promise<string> {
    const answer = await this.cluster.request(
      'POST',
      `/api/v1/namespaces/${namespace}/serviceaccounts/${serviceAccount}/token`,
      { spec: { expirationSeconds: YEAR_SECONDS } },
    );
    const tokenRequest: { status: { token: string } } = JSON.parse(answer);
    return tokenRequest.status.token;
  }

  /** Gives a cluster role to the subjects, in every namespace. */
  bindRole(name: string, role: string, subjects: object[]): Promise<void> {
    return this.putRbac('clusterrolebindings', {
      metadata: { name },
      roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: role },
      subjects,
    });
  }

  /** PUT also makes what is missing, so a kept cluster can start again. */
  private async putRbac(
    plural: string,
    object: { metadata: { name: string } } & Record<string, unknown>,
  ): Promise<void> {
    await this.cluster.request(
      'PUT',
      `/apis/${RBAC}/v1/${plural}/${object.metadata.name}`,
      object,
    );
  }
}
