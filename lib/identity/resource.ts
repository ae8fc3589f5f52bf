// SimAir as an OAuth protected resource.

export const SCOPES = { read: "simair:read", write: "simair:write" } as const;

/** The MCP endpoint's address, which is also the audience of its tokens. */
export const mcpResource = (siteUrl: string) => `${siteUrl}/api/mcp`;
