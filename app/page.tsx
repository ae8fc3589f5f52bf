import { randomUUID } from "node:crypto";
import { Chat } from "#components/chat/chat.tsx";
import { requirePrincipal, SignedIn } from "./signed-in.tsx";

export default async function NewChatPage() {
  return (
    <SignedIn principal={await requirePrincipal("/")} path="/">
      <Chat chatId={randomUUID()} stored={{ entries: [], proposals: [] }} />
    </SignedIn>
  );
}
