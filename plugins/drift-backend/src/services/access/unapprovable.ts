import type { ApprovalRequirement } from 'backstage-plugin-drift-common';
import { listOf } from '../../model/access/people';
import type { Directory } from './Directory';

/** Set if the catalog has too few approvers, besides the requester, to meet a requirement. */
export async function whyUnapprovable(
  directory: Directory,
  requirements: ApprovalRequirement[],
  requester: string,
): Promise<string | undefined> {
  // Where people sign in without a catalog entry, it does not know who is in a group.
  if (!(await directory.ofUser(requester))) return undefined;
  for (const { policy, approvers, count } of requirements) {
    const users = await directory.usersIn(approvers);
    const others = users.filter(user => user !== requester).length;
    if (others >= count) continue;
    const needed = count === 1 ? 'an approval' : `${count} approvals`;
    const source = approvers.length
      ? listOf(approvers)
      : 'an owner or an admin';
    return `The policy "${policy}" needs ${needed} from ${source}, and the catalog lists ${others ? `only ${others}` : 'nobody'} there besides the requester. An admin must add an approver.`;
  }
  return undefined;
}
