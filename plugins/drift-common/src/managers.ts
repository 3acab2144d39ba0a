const PEOPLES_TOOL =
  /^(kubectl|k9s|mozilla|headlamp|node-fetch|kubenav|postman|(oc|curl|(free|open)?lens|dashboard(-api)?|argocd-server)$)/i;

/**
 * Whether people edit with the field manager of this name. A script may use it too.
 *
 * @public
 */
export const isPeoplesTool = (manager = ''): boolean =>
  PEOPLES_TOOL.test(manager);
