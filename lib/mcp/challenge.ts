import type { Failure } from "#lib/gate/failure.ts";
import { mcpResource, SCOPES } from "#lib/identity/resource.ts";
import { runtime } from "#lib/runtime.ts";

const allScopes = Object.values(SCOPES);

/** RFC 9728: tells a client where to get a token. */
export function resourceMetadata() {
  const { url, providers } = runtime();
  return {
    resource: mcpResource(url),
    resource_name: "SimAir",
    authorization_servers: providers.map(({ issuer }) => issuer),
    scopes_supported: allScopes,
    bearer_methods_supported: ["header"],
  };
}

/** RFC 6750. A request that brought no token gets no error code. */
export function challenge(
  { message }: Pick<Failure, "message">,
  error?: "invalid_token" | "insufficient_scope",
): Response {
  const metadata = `${runtime().url}/.well-known/oauth-protected-resource/api/mcp`;
  const parameters = [error && `error="${error}"`, `scope="${allScopes.join(" ")}"`, `resource_metadata="${metadata}"`];
  return Response.json(
    { error: error ?? "unauthorized", error_description: message },
    {
      status: error === "insufficient_scope" ? 403 : 401,
      headers: { "www-authenticate": `Bearer ${parameters.filter(Boolean).join(", ")}` },
    },
  );
}
