// cdktf or cdktn, as the code that serves every framework sees it.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { App, TerraformProvider, TerraformResource } from 'cdktf';
import { Construct, type IConstruct } from 'constructs';
import {
  addNodeValidation,
  type EntryPoint,
  hasMetadata,
  locate,
  refuseFramework,
  saveLocksNow,
  withId,
} from '../synth/framework';
import { isTemporary } from '../synth/output-folder';
import { movedBlocks } from '../terraform/addresses';
import { type Block, type Element, literal, type TerraformFramework } from '../terraform/framework';
import { configOf, writtenConfig } from './configs';
import { elementsOf } from './elements';
import { copyKeptFile, removeKeptFiles } from './kept-file';
import { type Library, libraryOf } from './library';
import { stacksIn } from './stack-validation';

export interface Cdktf extends TerraformFramework {
  readonly library: Library;
}

/** Makes the element of a block, with its arguments and nothing else. */
export type NewElement = (scope: Construct, id: string, block: Block) => Element;

const frameworks = new Map<Library, Cdktf>();

/** The framework that `scope` is in. Any other is refused. */
export function frameworkOf(scope: IConstruct, entryPoint: EntryPoint, className: string): Cdktf {
  const library = libraryOf(scope) ?? refuseFramework(entryPoint, className);
  if (!frameworks.has(library)) frameworks.set(library, newFramework(library));
  return frameworks.get(library)!;
}

/** `newElement` is for a provider whose bindings users get from us. */
export function newFramework(library: Library, newElement?: NewElement): Cdktf {
  const { Annotations, TerraformStack } = library;
  const elements = elementsOf(library);
  const framework: Cdktf = {
    library,
    engine: 'Terraform',
    annotate: (scope: IConstruct, finding) =>
      Annotations.of(scope)[finding.severity === 'error' ? 'addError' : 'addWarning'](withId(finding)),
    addValidation: addNodeValidation,
    stackName: (construct) => (TerraformStack.isStack(construct) ? construct.node.path : undefined),
    isNestedStack: () => false,
    environmentOf: () => ({}),
    resolve: (scope: IConstruct, value) =>
      library.Tokenization.resolve(value, {
        scope: TerraformStack.of(scope),
        resolver: new library.DefaultTokenResolver(new library.StringConcat()),
      }),
    addOutput: (scope: IConstruct, id, text) => elements.output(TerraformStack.of(scope), id, literal(text)),
    keepIds: (scope: Construct, formerPaths) =>
      elements.addressBlocks(scope, 'moved', 'moved', () => {
        const resources = scope.node.findAll().filter(library.TerraformResource.isTerraformResource);
        return movedBlocks(scope, [...formerPaths, locate(framework, scope).path], resources);
      }),
    hasOutputFolder: (app) =>
      library.App.isApp(app) && !['cdktf', 'cdktn'].some((name) => isTemporary(app.outdir, `${name}.outdir.`)),
    // Under its CLI, cdktf finishes a synth that has error annotations, and the CLI then fails.
    isDeployable: (root: IConstruct) => !hasMetadata(root, library.AnnotationMetadataEntryType.ERROR),
    writtenOutput: (app: App) => ({ configs: stacksIn(library, app).map((stack) => writtenConfig(app, stack)) }),
    renderedOutput: ({ node }: IConstruct) => ({ configs: stacksIn(library, node.root).map(configOf) }),
    discardOutput(app: App) {
      // A stack's folder may also hold its state, which must stay.
      const stacks = app.node.findAll().filter(TerraformStack.isStack);
      const files = ['manifest.json', ...stacks.map((stack) => app.manifest.forStack(stack).synthesizedStackPath)];
      for (const file of files) rmSync(join(app.outdir, file), { force: true });
      stacks.forEach(removeKeptFiles);
    },
    saveLocks: saveLocksNow,

    childOf: (parent: Construct, id) => parent.node.tryFindChild(id) ?? new Construct(parent, id),
    addBlock(scope: Construct, id, block) {
      const { type, dependsOn, lifecycle, provider, importId } = block;
      const element = (newElement ?? elements.block)(scope, id, block) as TerraformResource;
      element.dependsOn = (dependsOn as TerraformResource[] | undefined)?.map(library.dependable);
      element.lifecycle = lifecycle;
      // An element reads only the provider's name.
      element.provider = provider ? ({ fqn: provider } as TerraformProvider) : undefined;
      if (importId)
        elements.addressBlocks(element, 'import', 'import', () => [
          { to: `${type}.${element.friendlyUniqueId}`, id: importId, ...(provider && { provider }) },
        ]);
      return element;
    },
    addLocal: (owner: TerraformResource, id, value) => new library.TerraformLocal(owner, id, value).asString,
    addPrecondition: elements.precondition,
    takeOver(scope: Construct, { moved, forgotten, keptFile }) {
      if (keptFile) addNodeValidation(scope, () => copyKeptFile(TerraformStack.of(scope), keptFile));
      elements.addressBlocks(scope, 'adopted', 'moved', () =>
        moved.flatMap(({ from, to }) => (from === to ? [] : { from, to })),
      );
      elements.addressBlocks(scope, 'forgotten', 'removed', () =>
        forgotten.map((from) => ({ from, lifecycle: { destroy: false } })),
      );
    },
    cidrSubnet: (range, bits, index) => library.Fn.cidrsubnet(range, bits, index),
    providerOf: (scope: IConstruct, provider) =>
      TerraformStack.of(scope)
        .allProviders()
        .find(({ terraformResourceType: type, alias }) => (alias ? `${type}.${alias}` : type) === provider),
  };
  return framework;
}
