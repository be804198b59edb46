// The view in three dimensions, which turns when it is dragged.

export class ModelView {
  #renderer = new THREE.WebGLRenderer({ antialias: true });
  #scene = new THREE.Scene();
  #camera = new THREE.PerspectiveCamera(35, 1, 1, 3000);
  #model = new THREE.Group();

  constructor() {
    this.#renderer.gammaOutput = true;
    this.#renderer.setPixelRatio(devicePixelRatio);
    const sun = new THREE.DirectionalLight(0xffffff, 0.75);
    sun.position.set(-0.4, 1, 0.7);
    this.#scene.background = new THREE.Color(0x21242c);
    this.#scene.add(new THREE.AmbientLight(0xffffff, 0.35), sun);
    this.#camera.position.set(190, 170, 250);
    const controls = new THREE.OrbitControls(this.#camera, this.canvas);
    controls.target.set(0, -15, 0);
    controls.update();
    controls.addEventListener("change", () => this.#draw());
  }

  get canvas() {
    return this.#renderer.domElement;
  }

  /**
   * @param {ArrayBuffer} bytes In glTF.
   * @param {number} width
   * @param {number} height
   */
  async show(bytes, width, height) {
    const loaded = await new Promise((resolve, reject) => new THREE.GLTFLoader().parse(bytes, "", resolve, reject));
    this.#scene.remove(this.#model);
    this.#model.traverse((part) => {
      if (part instanceof THREE.Mesh) [part.geometry, part.material].flat().forEach((held) => held.dispose());
    });
    this.#scene.add((this.#model = loaded.scene));
    this.#renderer.setSize(width, height);
    this.#camera.aspect = width / height;
    this.#camera.zoom = Math.min(1, this.#camera.aspect);
    this.#camera.updateProjectionMatrix();
    this.#draw();
  }

  #draw() {
    this.#renderer.render(this.#scene, this.#camera);
  }
}
