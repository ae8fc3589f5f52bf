import { requirePrincipal } from "#app/signed-in.tsx";
import { Notice } from "#components/shell/notice.tsx";
import { SwitchAccount } from "#components/shell/switch-account.tsx";

/** An MCP client and the browser sign in apart, so they are easily two different people. */
export default async function NotFound() {
  const { name } = await requirePrincipal("/");
  return (
    <Notice title="Nothing to approve" text={`${name} has no such request. Was it made under another account?`}>
      <SwitchAccount />
      <a href="/" className="button min-h-12">
        Start a new chat
      </a>
    </Notice>
  );
}
