import { orNotFound, requirePrincipal, SignedIn } from "#app/signed-in.tsx";
import { Chat } from "#components/chat/chat.tsx";
import { readChat } from "#lib/chat/view.ts";
import { asApp } from "#lib/sources/logins.ts";

export default async function ChatPage({ params }: { params: Promise<{ id: string }> }) {
  const { id } = await params;
  const principal = await requirePrincipal(`/chat/${id}`);
  const stored = await asApp(principal, (db) => readChat(db, id)).catch(orNotFound);
  return (
    <SignedIn principal={principal} path={`/chat/${id}`}>
      <Chat chatId={id} stored={stored} />
    </SignedIn>
  );
}
