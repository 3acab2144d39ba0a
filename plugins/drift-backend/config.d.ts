import type { HumanDuration } from '@backstage/types';

export interface Config {
  /** Shared with the Argo CD plugins, so all is optional and only secrets have a visibility. */
  argocd?: {
    username?: string;
    /** @visibility secret */
    password?: string;
    appLocatorMethods?: Array<{
      type?: string;
      instances?: Array<{
        name?: string;
        url?: string;
        /** @visibility secret */
        token?: string;
        username?: string;
        /** @visibility secret */
        password?: string;
      }>;
    }>;
  };

  drift?: {
    /**
     * What entities may read. An entity that no scope covers is Unknown.
     * In each list, `*` stands for any characters.
     */
    scopes?: Array<{
      /** Where the entity was registered from, such as `url:https://github.com/acme/*`. */
      locations: string[];
      /** Repository URLs, without `.git`. */
      repositories: string[];
      /** Branches, tags or commits. `HEAD` is the default branch. Default: any. */
      refs?: string[];
      clusters: string[];
      namespaces: string[];
      /** Allows kinds without a namespace. Default: true if `namespaces` holds `*`. */
      clusterScoped?: boolean;
    }>;

    /** Users and groups, as entity refs, who may act on any entity's exceptions. */
    admins?: string[];

    /**
     * How often the catalog and Git are polled and each target is rechecked.
     * Changes in a cluster arrive at once. Default: one minute.
     */
    scanInterval?: HumanDuration | string;

    exceptions?: {
      /** The longest that an exception may last. Default: 90 days. */
      maxDuration?: HumanDuration | string;
    };

    reports?: {
      /**
       * A report from Terraform or another system that is older than this turns
       * Unknown, unless it names its own interval. Default: 25 hours.
       */
      expectedInterval?: HumanDuration | string;
    };

    /**
     * Clusters beside those of `kubernetes.clusterLocatorMethods`; one with the
     * same name takes its place. Give each `url`, `kubeconfig` or `inCluster`.
     */
    clusters?: Array<{
      name: string;
      url?: string;
      /** @visibility secret */
      serviceAccountToken?: string;
      /** The cluster's CA certificate, in base64. */
      caData?: string;
      /** The path of a kubeconfig file. */
      kubeconfig?: string;
      /** Default: the kubeconfig's current context. */
      context?: string;
      /** Uses the service account of the backend's own pod. */
      inCluster?: boolean;
    }>;

    /**
     * The key of the hashes by which an exception recognises a hidden value.
     * Default: a random key, kept in the database. Changing it makes every
     * excepted value drift again.
     * @visibility secret
     */
    hashKey?: string;

    argocd?: {
      /** The clusters that hold Applications. Default: all. */
      clusters?: string[];
      /** The namespaces that hold them, where RBAC is that narrow. Default: all. */
      namespaces?: string[];
      /** Destinations that match no cluster's name or URL. Give each `server` or `name`. */
      destinations?: Array<{
        server?: string;
        name?: string;
        /** Only for Applications in this cluster, or of this Argo CD instance. */
        from?: string;
        /** The portal's name for the cluster. */
        cluster: string;
      }>;
      /** Argo CD's address, for links. Default: the instance's, or `url` in `argocd-cm`. */
      url?: string;
    };

    helm?: {
      /** Access to private chart repositories. The first whose URL starts a chart's is used. */
      repositories?: Array<{
        /** `https://…` or `oci://…`. */
        url: string;
        username?: string;
        /** @visibility secret */
        password?: string;
        /** The path of a CA certificate. */
        caFile?: string;
        /** For an OCI registry without TLS. */
        plainHttp?: boolean;
      }>;
    };

    /** In names and paths, `*` stands for any characters. */
    comparison?: {
      /** More field managers whose additions are not drift. */
      controllers?: string[];
      /** More field managers that deploy from Git. */
      deployers?: string[];
      /** Differences to list under "ignored". Each rule needs a path or a manager. */
      ignore?: Array<{
        kind?: string;
        namespace?: string;
        name?: string;
        path?: string;
        manager?: string;
        reason: string;
      }>;
      /** Paths whose values are never shown. */
      mask?: Array<{
        kind?: string;
        namespace?: string;
        name?: string;
        path: string;
      }>;
    };
  };
}
