// The page loads these as plain scripts.
import * as core from "three";
import { OrbitControls } from "three/examples/jsm/controls/OrbitControls";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader";

declare global {
  const THREE: typeof core & { OrbitControls: typeof OrbitControls; GLTFLoader: typeof GLTFLoader };
}
