import { type Identity, Member } from './Member';
import { type AuditServices, NamespaceAudit } from './NamespaceAudit';

/** Knows what every target declares, and from that, what two declare and what none does. */
export class Namespaces {
  /** By cluster and resource key. */
  readonly declarers = new Map<string, Set<Member>>();
  /** By cluster and namespace. */
  private readonly audits = new Map<string, NamespaceAudit>();
  private allEntitiesKnown = false;

  constructor(private readonly services: AuditServices) {}

  /** `onChange` is called when the target's report may read differently. */
  join(identity: Identity, onChange: () => void): Member {
    return new Member(identity, this, onChange);
  }

  /** Until every entity's targets are known, any object may yet turn out to have a source. */
  refresh(allEntitiesKnown: boolean): void {
    this.allEntitiesKnown ||= allEntitiesKnown;
    for (const [key, audit] of this.audits) {
      audit.refresh();
      if (!audit.residents.size) this.audits.delete(key);
    }
  }

  async stop(): Promise<void> {
    await Promise.all([...this.audits.values()].map(audit => audit.stop()));
  }

  auditOf(cluster: string, namespace: string): NamespaceAudit {
    const key = `${cluster} ${namespace}`;
    if (!this.audits.has(key)) {
      this.audits.set(
        key,
        new NamespaceAudit(
          { cluster, namespace },
          () => this.allEntitiesKnown,
          this.services,
        ),
      );
    }
    return this.audits.get(key)!;
  }
}
