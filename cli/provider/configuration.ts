import { type Configuration, errors, type JWK, type ResourceServer } from "oidc-provider";
import { mcpResource, SCOPES } from "#lib/identity/resource.ts";
import type { Account } from "./accounts.ts";
import { problemPage } from "./pages.ts";
import { storageIn } from "./storage.ts";

export interface ProviderOptions {
  /** By subject. Read at each request, so a test can add to it. */
  accounts: Map<string, Account>;
  /** The app itself. Any other client registers itself, and needs the user's consent. */
  client: { id: string; secret: string; callbackUrl: string };
  signingKey: JWK;
  /** Claims to release beyond the standard profile and email. */
  extraClaims?: string[];
  /** Where to keep registered clients and their grants. */
  storageFile?: string;
}

const [HOUR, MONTH] = [3600, 30 * 24 * 3600];

export const resourceOf = ({ client }: ProviderOptions) => mcpResource(new URL(client.callbackUrl).origin);

export const resourceServer = (audience: string): ResourceServer => ({
  audience,
  scope: Object.values(SCOPES).join(" "),
  accessTokenFormat: "jwt",
});

export function configurationFor(options: ProviderOptions): Configuration {
  const { accounts, client, signingKey, extraClaims = [], storageFile } = options;
  const resource = resourceOf(options);
  return {
    adapter: storageIn(storageFile),
    clients: [
      {
        client_id: client.id,
        client_secret: client.secret,
        redirect_uris: [client.callbackUrl],
        application_type: "web",
      },
    ],
    // MCP clients are mostly desktop programs, with a loopback address or a scheme of their own.
    clientDefaults: { application_type: "native" },
    jwks: { keys: [signingKey] },
    cookies: { keys: [client.secret] },
    pkce: { required: () => true },
    responseTypes: ["code"],
    scopes: ["openid", "offline_access", ...Object.values(SCOPES)],
    claims: { openid: ["sub", ...extraClaims], profile: ["name"], email: ["email", "email_verified"] },
    features: {
      devInteractions: { enabled: false },
      rpInitiatedLogout: { enabled: false },
      dPoP: { enabled: false },
      registration: { enabled: true, issueRegistrationAccessToken: false },
      resourceIndicators: {
        defaultResource: (_context, { clientId }) => (clientId === client.id ? undefined : resource) as string,
        useGrantedResource: () => true,
        getResourceServerInfo(_context, indicator) {
          if (indicator !== resource) throw new errors.InvalidTarget();
          return resourceServer(resource);
        },
      },
    },
    // Anyone can register a client, and its metadata can name addresses. None is fetched.
    fetch: () => Promise.reject(new Error("This provider makes no requests")),
    clientBasedCORS: () => false,
    extraTokenClaims: (_context, token) => ("accountId" in token ? accounts.get(token.accountId)?.claims : undefined),
    issueRefreshToken: (_context, asking) => asking.grantTypeAllowed("refresh_token"),
    expiresWithSession: () => false,
    ttl: {
      AccessToken: HOUR,
      AuthorizationCode: 60,
      IdToken: 600,
      Interaction: HOUR,
      Session: 600,
      Grant: MONTH,
      RefreshToken: MONTH,
    },
    interactions: { url: (_context, { uid }) => `/choose/${uid}` },
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ ...accounts.get(sub)?.claims, sub }) }),
    renderError(context, { error_description }) {
      context.type = "html";
      context.body = problemPage(error_description ?? "The request was not valid.", client.callbackUrl);
    },
  };
}
