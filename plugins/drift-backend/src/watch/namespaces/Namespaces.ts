import type { Fence } from '../../database/Database';
import { clearUnassigned } from '../../database/unassigned';
import { type AuditServices, NamespaceAudit } from './NamespaceAudit';
import { type Identity, NamespaceMember } from './NamespaceMember';

/** Knows what every target declares, and from that, what two declare and what none does. */
export class Namespaces {
  /** By cluster and resource key. */
  readonly declarers = new Map<string, Set<NamespaceMember>>();
  /** By cluster and namespace. */
  private readonly audits = new Map<string, NamespaceAudit>();
  private readonly leaseTerms = new Map<
    string,
    { fence: Fence; begun: Promise<Fence> }
  >();
  private allEntitiesKnown = false;

  constructor(private readonly services: AuditServices) {}

  /** `onChange` is called when the target's report may read differently. */
  join(identity: Identity, onChange: () => void): NamespaceMember {
    return new NamespaceMember(identity, this, onChange);
  }

  /** Until every entity's targets are known, any object may yet turn out to have a source. */
  refresh(entities: Array<{ isSettled: boolean }>): void {
    // A catalog without any is starting, down or being filled again.
    this.allEntitiesKnown =
      entities.length > 0 &&
      (this.allEntitiesKnown || entities.every(({ isSettled }) => isSettled));
    for (const [key, audit] of this.audits) {
      audit.refresh();
      if (!audit.residents.size) this.audits.delete(key);
    }
  }

  async stop(): Promise<void> {
    await Promise.all([...this.audits.values()].map(audit => audit.stop()));
  }

  auditOf(cluster: string, namespace: string, fence: Fence): NamespaceAudit {
    const key = `${cluster} ${namespace}`;
    const leaseTerm = this.leaseTermOf(cluster, fence);
    if (this.audits.get(key)?.leaseTerm !== leaseTerm) {
      this.audits.set(
        key,
        new NamespaceAudit(
          { cluster, namespace },
          leaseTerm,
          () => this.allEntitiesKnown,
          this.services,
        ),
      );
    }
    return this.audits.get(key)!;
  }

  /** Whoever takes a cluster finds its unassigned objects afresh. */
  private leaseTermOf(cluster: string, fence: Fence): Promise<Fence> {
    if (this.leaseTerms.get(cluster)?.fence !== fence) {
      this.allEntitiesKnown &&= !fence.token;
      const cleared = this.services.database
        .transaction(tx => clearUnassigned(tx, { cluster }), fence)
        .catch(() => {});
      this.leaseTerms.set(cluster, { fence, begun: cleared.then(() => fence) });
    }
    return this.leaseTerms.get(cluster)!.begun;
  }
}
