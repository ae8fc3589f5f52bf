import { json, route } from "#app/api/route-handler.ts";
import { resourceMetadata } from "#lib/mcp/challenge.ts";

export const GET = route(async () => json(resourceMetadata()));
