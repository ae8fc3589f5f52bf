#!/usr/bin/env node
import { launch } from "./bootstrap.js";

await launch(new URL("../simair.ts", import.meta.url));
