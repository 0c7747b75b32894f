// Generated from schemas/ by `npm run generate`. Do not edit.
// @ts-nocheck
"use strict";
export const validateGpuOptions = validate11;
const schema12 = {"type":"object","additionalProperties":false,"properties":{"dispatchTicks":{"type":"boolean"},"backend":{"enum":["hip","cuda"]},"device":{"type":"integer","minimum":0,"maximum":65535}}};

function validate11(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(((key0 === "dispatchTicks") || (key0 === "backend")) || (key0 === "device"))){
validate11.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema12,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.dispatchTicks !== undefined){
let data0 = data.dispatchTicks;
const _errs2 = errors;
if(typeof data0 !== "boolean"){
validate11.errors = [{instancePath:instancePath+"/dispatchTicks",schemaPath:"#/properties/dispatchTicks/type",keyword:"type",params:{type: "boolean"},message:"must be boolean",schema:schema12.properties.dispatchTicks.type,parentSchema:schema12.properties.dispatchTicks,data:data0}];
return false;
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.backend !== undefined){
let data1 = data.backend;
const _errs4 = errors;
if(!((data1 === "hip") || (data1 === "cuda"))){
validate11.errors = [{instancePath:instancePath+"/backend",schemaPath:"#/properties/backend/enum",keyword:"enum",params:{allowedValues: schema12.properties.backend.enum},message:"must be equal to one of the allowed values",schema:schema12.properties.backend.enum,parentSchema:schema12.properties.backend,data:data1}];
return false;
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.device !== undefined){
let data2 = data.device;
const _errs5 = errors;
if(!(((typeof data2 == "number") && (!(data2 % 1) && !isNaN(data2))) && (isFinite(data2)))){
validate11.errors = [{instancePath:instancePath+"/device",schemaPath:"#/properties/device/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema12.properties.device.type,parentSchema:schema12.properties.device,data:data2}];
return false;
}
if(errors === _errs5){
if((typeof data2 == "number") && (isFinite(data2))){
if(data2 > 65535 || isNaN(data2)){
validate11.errors = [{instancePath:instancePath+"/device",schemaPath:"#/properties/device/maximum",keyword:"maximum",params:{comparison: "<=", limit: 65535},message:"must be <= 65535",schema:65535,parentSchema:schema12.properties.device,data:data2}];
return false;
}
else {
if(data2 < 0 || isNaN(data2)){
validate11.errors = [{instancePath:instancePath+"/device",schemaPath:"#/properties/device/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema12.properties.device,data:data2}];
return false;
}
}
}
}
var valid0 = _errs5 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
else {
validate11.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema12.type,parentSchema:schema12,data}];
return false;
}
}
validate11.errors = vErrors;
return errors === 0;
}

export const validateLaunchOptions = validate12;
const schema13 = {"type":"object","additionalProperties":false,"required":["kernel","grid","block"],"properties":{"kernel":{},"grid":{"$ref":"#/$defs/Triple"},"block":{"$ref":"#/$defs/Triple"},"sharedBytes":{"$ref":"#/$defs/Uint32"},"args":{}}};
const schema15 = {"type":"integer","minimum":0,"maximum":4294967295};
const schema14 = {"type":"array","items":{"$ref":"#/$defs/Uint32"},"minItems":3,"maxItems":3,"description":"an array of three integers"};

function validate13(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(Array.isArray(data)){
if(data.length > 3){
validate13.errors = [{instancePath,schemaPath:"#/maxItems",keyword:"maxItems",params:{limit: 3},message:"must NOT have more than 3 items",schema:3,parentSchema:schema14,data}];
return false;
}
else {
if(data.length < 3){
validate13.errors = [{instancePath,schemaPath:"#/minItems",keyword:"minItems",params:{limit: 3},message:"must NOT have fewer than 3 items",schema:3,parentSchema:schema14,data}];
return false;
}
else {
var valid0 = true;
const len0 = data.length;
for(let i0=0; i0<len0; i0++){
let data0 = data[i0];
const _errs1 = errors;
const _errs2 = errors;
if(!(((typeof data0 == "number") && (!(data0 % 1) && !isNaN(data0))) && (isFinite(data0)))){
validate13.errors = [{instancePath:instancePath+"/" + i0,schemaPath:"#/$defs/Uint32/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema15.type,parentSchema:schema15,data:data0}];
return false;
}
if(errors === _errs2){
if((typeof data0 == "number") && (isFinite(data0))){
if(data0 > 4294967295 || isNaN(data0)){
validate13.errors = [{instancePath:instancePath+"/" + i0,schemaPath:"#/$defs/Uint32/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967295},message:"must be <= 4294967295",schema:4294967295,parentSchema:schema15,data:data0}];
return false;
}
else {
if(data0 < 0 || isNaN(data0)){
validate13.errors = [{instancePath:instancePath+"/" + i0,schemaPath:"#/$defs/Uint32/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema15,data:data0}];
return false;
}
}
}
}
var valid0 = _errs1 === errors;
if(!valid0){
break;
}
}
}
}
}
else {
validate13.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "array"},message:"must be array",schema:schema14.type,parentSchema:schema14,data}];
return false;
}
}
validate13.errors = vErrors;
return errors === 0;
}


function validate12(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if((((data.kernel === undefined) && (missing0 = "kernel")) || ((data.grid === undefined) && (missing0 = "grid"))) || ((data.block === undefined) && (missing0 = "block"))){
validate12.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0},message:"must have required property '"+missing0+"'",schema:schema13.required,parentSchema:schema13,data}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!(((((key0 === "kernel") || (key0 === "grid")) || (key0 === "block")) || (key0 === "sharedBytes")) || (key0 === "args"))){
validate12.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema13,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.grid !== undefined){
const _errs2 = errors;
if(!(validate13(data.grid, {instancePath:instancePath+"/grid",parentData:data,parentDataProperty:"grid",rootData}))){
vErrors = vErrors === null ? validate13.errors : vErrors.concat(validate13.errors);
errors = vErrors.length;
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.block !== undefined){
const _errs3 = errors;
if(!(validate13(data.block, {instancePath:instancePath+"/block",parentData:data,parentDataProperty:"block",rootData}))){
vErrors = vErrors === null ? validate13.errors : vErrors.concat(validate13.errors);
errors = vErrors.length;
}
var valid0 = _errs3 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.sharedBytes !== undefined){
let data2 = data.sharedBytes;
const _errs4 = errors;
const _errs5 = errors;
if(!(((typeof data2 == "number") && (!(data2 % 1) && !isNaN(data2))) && (isFinite(data2)))){
validate12.errors = [{instancePath:instancePath+"/sharedBytes",schemaPath:"#/$defs/Uint32/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema15.type,parentSchema:schema15,data:data2}];
return false;
}
if(errors === _errs5){
if((typeof data2 == "number") && (isFinite(data2))){
if(data2 > 4294967295 || isNaN(data2)){
validate12.errors = [{instancePath:instancePath+"/sharedBytes",schemaPath:"#/$defs/Uint32/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967295},message:"must be <= 4294967295",schema:4294967295,parentSchema:schema15,data:data2}];
return false;
}
else {
if(data2 < 0 || isNaN(data2)){
validate12.errors = [{instancePath:instancePath+"/sharedBytes",schemaPath:"#/$defs/Uint32/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema15,data:data2}];
return false;
}
}
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
else {
validate12.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema13.type,parentSchema:schema13,data}];
return false;
}
}
validate12.errors = vErrors;
return errors === 0;
}

export const validateFixtureOptions = validate16;
const schema17 = {"type":"object","additionalProperties":false,"required":["kernel","grid","block","args"],"properties":{"kernel":{"type":"string","pattern":"^\\S+$","description":"a symbol, without blanks"},"grid":{"$ref":"#/$defs/Triple"},"block":{"$ref":"#/$defs/Triple"},"sharedBytes":{"$ref":"#/$defs/Uint32"},"args":{},"allocations":{"type":"array","items":{"type":"object"}},"pointers":{"type":"array","items":{"type":"object","additionalProperties":false,"required":["argsOffset","allocation"],"properties":{"argsOffset":{"$ref":"#/$defs/Uint32"},"allocation":{"$ref":"#/$defs/Uint32"},"offset":{"type":"integer","minimum":0,"maximum":9007199254740991}}}}}};
const pattern0 = new RegExp("^\\S+$", "u");

function validate16(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if(((((data.kernel === undefined) && (missing0 = "kernel")) || ((data.grid === undefined) && (missing0 = "grid"))) || ((data.block === undefined) && (missing0 = "block"))) || ((data.args === undefined) && (missing0 = "args"))){
validate16.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0},message:"must have required property '"+missing0+"'",schema:schema17.required,parentSchema:schema17,data}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!(((((((key0 === "kernel") || (key0 === "grid")) || (key0 === "block")) || (key0 === "sharedBytes")) || (key0 === "args")) || (key0 === "allocations")) || (key0 === "pointers"))){
validate16.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema17,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.kernel !== undefined){
let data0 = data.kernel;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(!pattern0.test(data0)){
validate16.errors = [{instancePath:instancePath+"/kernel",schemaPath:"#/properties/kernel/pattern",keyword:"pattern",params:{pattern: "^\\S+$"},message:"must match pattern \""+"^\\S+$"+"\"",schema:"^\\S+$",parentSchema:schema17.properties.kernel,data:data0}];
return false;
}
}
else {
validate16.errors = [{instancePath:instancePath+"/kernel",schemaPath:"#/properties/kernel/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema17.properties.kernel.type,parentSchema:schema17.properties.kernel,data:data0}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.grid !== undefined){
const _errs4 = errors;
if(!(validate13(data.grid, {instancePath:instancePath+"/grid",parentData:data,parentDataProperty:"grid",rootData}))){
vErrors = vErrors === null ? validate13.errors : vErrors.concat(validate13.errors);
errors = vErrors.length;
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.block !== undefined){
const _errs5 = errors;
if(!(validate13(data.block, {instancePath:instancePath+"/block",parentData:data,parentDataProperty:"block",rootData}))){
vErrors = vErrors === null ? validate13.errors : vErrors.concat(validate13.errors);
errors = vErrors.length;
}
var valid0 = _errs5 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.sharedBytes !== undefined){
let data3 = data.sharedBytes;
const _errs6 = errors;
const _errs7 = errors;
if(!(((typeof data3 == "number") && (!(data3 % 1) && !isNaN(data3))) && (isFinite(data3)))){
validate16.errors = [{instancePath:instancePath+"/sharedBytes",schemaPath:"#/$defs/Uint32/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema15.type,parentSchema:schema15,data:data3}];
return false;
}
if(errors === _errs7){
if((typeof data3 == "number") && (isFinite(data3))){
if(data3 > 4294967295 || isNaN(data3)){
validate16.errors = [{instancePath:instancePath+"/sharedBytes",schemaPath:"#/$defs/Uint32/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967295},message:"must be <= 4294967295",schema:4294967295,parentSchema:schema15,data:data3}];
return false;
}
else {
if(data3 < 0 || isNaN(data3)){
validate16.errors = [{instancePath:instancePath+"/sharedBytes",schemaPath:"#/$defs/Uint32/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema15,data:data3}];
return false;
}
}
}
}
var valid0 = _errs6 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.allocations !== undefined){
let data4 = data.allocations;
const _errs9 = errors;
if(errors === _errs9){
if(Array.isArray(data4)){
var valid2 = true;
const len0 = data4.length;
for(let i0=0; i0<len0; i0++){
let data5 = data4[i0];
const _errs11 = errors;
if(!(data5 && typeof data5 == "object" && !Array.isArray(data5))){
validate16.errors = [{instancePath:instancePath+"/allocations/" + i0,schemaPath:"#/properties/allocations/items/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema17.properties.allocations.items.type,parentSchema:schema17.properties.allocations.items,data:data5}];
return false;
}
var valid2 = _errs11 === errors;
if(!valid2){
break;
}
}
}
else {
validate16.errors = [{instancePath:instancePath+"/allocations",schemaPath:"#/properties/allocations/type",keyword:"type",params:{type: "array"},message:"must be array",schema:schema17.properties.allocations.type,parentSchema:schema17.properties.allocations,data:data4}];
return false;
}
}
var valid0 = _errs9 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.pointers !== undefined){
let data6 = data.pointers;
const _errs13 = errors;
if(errors === _errs13){
if(Array.isArray(data6)){
var valid3 = true;
const len1 = data6.length;
for(let i1=0; i1<len1; i1++){
let data7 = data6[i1];
const _errs15 = errors;
if(errors === _errs15){
if(data7 && typeof data7 == "object" && !Array.isArray(data7)){
let missing1;
if(((data7.argsOffset === undefined) && (missing1 = "argsOffset")) || ((data7.allocation === undefined) && (missing1 = "allocation"))){
validate16.errors = [{instancePath:instancePath+"/pointers/" + i1,schemaPath:"#/properties/pointers/items/required",keyword:"required",params:{missingProperty: missing1},message:"must have required property '"+missing1+"'",schema:schema17.properties.pointers.items.required,parentSchema:schema17.properties.pointers.items,data:data7}];
return false;
}
else {
const _errs17 = errors;
for(const key1 in data7){
if(!(((key1 === "argsOffset") || (key1 === "allocation")) || (key1 === "offset"))){
validate16.errors = [{instancePath:instancePath+"/pointers/" + i1,schemaPath:"#/properties/pointers/items/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key1},message:"must NOT have additional properties",schema:false,parentSchema:schema17.properties.pointers.items,data:data7}];
return false;
break;
}
}
if(_errs17 === errors){
if(data7.argsOffset !== undefined){
let data8 = data7.argsOffset;
const _errs18 = errors;
const _errs19 = errors;
if(!(((typeof data8 == "number") && (!(data8 % 1) && !isNaN(data8))) && (isFinite(data8)))){
validate16.errors = [{instancePath:instancePath+"/pointers/" + i1+"/argsOffset",schemaPath:"#/$defs/Uint32/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema15.type,parentSchema:schema15,data:data8}];
return false;
}
if(errors === _errs19){
if((typeof data8 == "number") && (isFinite(data8))){
if(data8 > 4294967295 || isNaN(data8)){
validate16.errors = [{instancePath:instancePath+"/pointers/" + i1+"/argsOffset",schemaPath:"#/$defs/Uint32/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967295},message:"must be <= 4294967295",schema:4294967295,parentSchema:schema15,data:data8}];
return false;
}
else {
if(data8 < 0 || isNaN(data8)){
validate16.errors = [{instancePath:instancePath+"/pointers/" + i1+"/argsOffset",schemaPath:"#/$defs/Uint32/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema15,data:data8}];
return false;
}
}
}
}
var valid4 = _errs18 === errors;
}
else {
var valid4 = true;
}
if(valid4){
if(data7.allocation !== undefined){
let data9 = data7.allocation;
const _errs21 = errors;
const _errs22 = errors;
if(!(((typeof data9 == "number") && (!(data9 % 1) && !isNaN(data9))) && (isFinite(data9)))){
validate16.errors = [{instancePath:instancePath+"/pointers/" + i1+"/allocation",schemaPath:"#/$defs/Uint32/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema15.type,parentSchema:schema15,data:data9}];
return false;
}
if(errors === _errs22){
if((typeof data9 == "number") && (isFinite(data9))){
if(data9 > 4294967295 || isNaN(data9)){
validate16.errors = [{instancePath:instancePath+"/pointers/" + i1+"/allocation",schemaPath:"#/$defs/Uint32/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967295},message:"must be <= 4294967295",schema:4294967295,parentSchema:schema15,data:data9}];
return false;
}
else {
if(data9 < 0 || isNaN(data9)){
validate16.errors = [{instancePath:instancePath+"/pointers/" + i1+"/allocation",schemaPath:"#/$defs/Uint32/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema15,data:data9}];
return false;
}
}
}
}
var valid4 = _errs21 === errors;
}
else {
var valid4 = true;
}
if(valid4){
if(data7.offset !== undefined){
let data10 = data7.offset;
const _errs24 = errors;
if(!(((typeof data10 == "number") && (!(data10 % 1) && !isNaN(data10))) && (isFinite(data10)))){
validate16.errors = [{instancePath:instancePath+"/pointers/" + i1+"/offset",schemaPath:"#/properties/pointers/items/properties/offset/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema17.properties.pointers.items.properties.offset.type,parentSchema:schema17.properties.pointers.items.properties.offset,data:data10}];
return false;
}
if(errors === _errs24){
if((typeof data10 == "number") && (isFinite(data10))){
if(data10 > 9007199254740991 || isNaN(data10)){
validate16.errors = [{instancePath:instancePath+"/pointers/" + i1+"/offset",schemaPath:"#/properties/pointers/items/properties/offset/maximum",keyword:"maximum",params:{comparison: "<=", limit: 9007199254740991},message:"must be <= 9007199254740991",schema:9007199254740991,parentSchema:schema17.properties.pointers.items.properties.offset,data:data10}];
return false;
}
else {
if(data10 < 0 || isNaN(data10)){
validate16.errors = [{instancePath:instancePath+"/pointers/" + i1+"/offset",schemaPath:"#/properties/pointers/items/properties/offset/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema17.properties.pointers.items.properties.offset,data:data10}];
return false;
}
}
}
}
var valid4 = _errs24 === errors;
}
else {
var valid4 = true;
}
}
}
}
}
}
else {
validate16.errors = [{instancePath:instancePath+"/pointers/" + i1,schemaPath:"#/properties/pointers/items/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema17.properties.pointers.items.type,parentSchema:schema17.properties.pointers.items,data:data7}];
return false;
}
}
var valid3 = _errs15 === errors;
if(!valid3){
break;
}
}
}
else {
validate16.errors = [{instancePath:instancePath+"/pointers",schemaPath:"#/properties/pointers/type",keyword:"type",params:{type: "array"},message:"must be array",schema:schema17.properties.pointers.type,parentSchema:schema17.properties.pointers,data:data6}];
return false;
}
}
var valid0 = _errs13 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
}
}
}
else {
validate16.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema17.type,parentSchema:schema17,data}];
return false;
}
}
validate16.errors = vErrors;
return errors === 0;
}

export const validateReplayOptions = validate19;
const schema21 = {"type":"object","additionalProperties":false,"required":["module"],"properties":{"module":{"$ref":"#/$defs/Name"},"candidate":{"$ref":"#/$defs/Name"},"candidateGrid":{"$ref":"#/$defs/Triple"},"candidateBlock":{"$ref":"#/$defs/Triple"},"pairs":{"type":"integer","minimum":1,"maximum":1000000},"launches":{"type":"integer","minimum":1,"maximum":10000},"warmup":{"type":"integer","minimum":0,"maximum":1000000},"timing":{"enum":["dispatch","events"]},"marginPercent":{"type":"number","minimum":0,"maximum":100},"tolerance":{"type":"number","minimum":0,"description":"a number that is not negative"},"element":{"enum":["f32","f64","f16","bf16"]},"prepBlocks":{"type":"integer","minimum":1,"maximum":33554431},"outputDir":{"$ref":"#/$defs/Name"},"backend":{"enum":["hip","cuda"]},"device":{"type":"integer","minimum":0,"maximum":65535}}};
const schema22 = {"type":"string","pattern":"[\\s\\S]","description":"a string that is not empty"};
const func2 = Object.prototype.hasOwnProperty;
const pattern1 = new RegExp("[\\s\\S]", "u");

function validate19(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if((data.module === undefined) && (missing0 = "module")){
validate19.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0},message:"must have required property '"+missing0+"'",schema:schema21.required,parentSchema:schema21,data}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!(func2.call(schema21.properties, key0))){
validate19.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema21,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.module !== undefined){
let data0 = data.module;
const _errs2 = errors;
const _errs3 = errors;
if(errors === _errs3){
if(typeof data0 === "string"){
if(!pattern1.test(data0)){
validate19.errors = [{instancePath:instancePath+"/module",schemaPath:"#/$defs/Name/pattern",keyword:"pattern",params:{pattern: "[\\s\\S]"},message:"must match pattern \""+"[\\s\\S]"+"\"",schema:"[\\s\\S]",parentSchema:schema22,data:data0}];
return false;
}
}
else {
validate19.errors = [{instancePath:instancePath+"/module",schemaPath:"#/$defs/Name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema22.type,parentSchema:schema22,data:data0}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.candidate !== undefined){
let data1 = data.candidate;
const _errs5 = errors;
const _errs6 = errors;
if(errors === _errs6){
if(typeof data1 === "string"){
if(!pattern1.test(data1)){
validate19.errors = [{instancePath:instancePath+"/candidate",schemaPath:"#/$defs/Name/pattern",keyword:"pattern",params:{pattern: "[\\s\\S]"},message:"must match pattern \""+"[\\s\\S]"+"\"",schema:"[\\s\\S]",parentSchema:schema22,data:data1}];
return false;
}
}
else {
validate19.errors = [{instancePath:instancePath+"/candidate",schemaPath:"#/$defs/Name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema22.type,parentSchema:schema22,data:data1}];
return false;
}
}
var valid0 = _errs5 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.candidateGrid !== undefined){
const _errs8 = errors;
if(!(validate13(data.candidateGrid, {instancePath:instancePath+"/candidateGrid",parentData:data,parentDataProperty:"candidateGrid",rootData}))){
vErrors = vErrors === null ? validate13.errors : vErrors.concat(validate13.errors);
errors = vErrors.length;
}
var valid0 = _errs8 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.candidateBlock !== undefined){
const _errs9 = errors;
if(!(validate13(data.candidateBlock, {instancePath:instancePath+"/candidateBlock",parentData:data,parentDataProperty:"candidateBlock",rootData}))){
vErrors = vErrors === null ? validate13.errors : vErrors.concat(validate13.errors);
errors = vErrors.length;
}
var valid0 = _errs9 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.pairs !== undefined){
let data4 = data.pairs;
const _errs10 = errors;
if(!(((typeof data4 == "number") && (!(data4 % 1) && !isNaN(data4))) && (isFinite(data4)))){
validate19.errors = [{instancePath:instancePath+"/pairs",schemaPath:"#/properties/pairs/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema21.properties.pairs.type,parentSchema:schema21.properties.pairs,data:data4}];
return false;
}
if(errors === _errs10){
if((typeof data4 == "number") && (isFinite(data4))){
if(data4 > 1000000 || isNaN(data4)){
validate19.errors = [{instancePath:instancePath+"/pairs",schemaPath:"#/properties/pairs/maximum",keyword:"maximum",params:{comparison: "<=", limit: 1000000},message:"must be <= 1000000",schema:1000000,parentSchema:schema21.properties.pairs,data:data4}];
return false;
}
else {
if(data4 < 1 || isNaN(data4)){
validate19.errors = [{instancePath:instancePath+"/pairs",schemaPath:"#/properties/pairs/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1},message:"must be >= 1",schema:1,parentSchema:schema21.properties.pairs,data:data4}];
return false;
}
}
}
}
var valid0 = _errs10 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.launches !== undefined){
let data5 = data.launches;
const _errs12 = errors;
if(!(((typeof data5 == "number") && (!(data5 % 1) && !isNaN(data5))) && (isFinite(data5)))){
validate19.errors = [{instancePath:instancePath+"/launches",schemaPath:"#/properties/launches/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema21.properties.launches.type,parentSchema:schema21.properties.launches,data:data5}];
return false;
}
if(errors === _errs12){
if((typeof data5 == "number") && (isFinite(data5))){
if(data5 > 10000 || isNaN(data5)){
validate19.errors = [{instancePath:instancePath+"/launches",schemaPath:"#/properties/launches/maximum",keyword:"maximum",params:{comparison: "<=", limit: 10000},message:"must be <= 10000",schema:10000,parentSchema:schema21.properties.launches,data:data5}];
return false;
}
else {
if(data5 < 1 || isNaN(data5)){
validate19.errors = [{instancePath:instancePath+"/launches",schemaPath:"#/properties/launches/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1},message:"must be >= 1",schema:1,parentSchema:schema21.properties.launches,data:data5}];
return false;
}
}
}
}
var valid0 = _errs12 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.warmup !== undefined){
let data6 = data.warmup;
const _errs14 = errors;
if(!(((typeof data6 == "number") && (!(data6 % 1) && !isNaN(data6))) && (isFinite(data6)))){
validate19.errors = [{instancePath:instancePath+"/warmup",schemaPath:"#/properties/warmup/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema21.properties.warmup.type,parentSchema:schema21.properties.warmup,data:data6}];
return false;
}
if(errors === _errs14){
if((typeof data6 == "number") && (isFinite(data6))){
if(data6 > 1000000 || isNaN(data6)){
validate19.errors = [{instancePath:instancePath+"/warmup",schemaPath:"#/properties/warmup/maximum",keyword:"maximum",params:{comparison: "<=", limit: 1000000},message:"must be <= 1000000",schema:1000000,parentSchema:schema21.properties.warmup,data:data6}];
return false;
}
else {
if(data6 < 0 || isNaN(data6)){
validate19.errors = [{instancePath:instancePath+"/warmup",schemaPath:"#/properties/warmup/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema21.properties.warmup,data:data6}];
return false;
}
}
}
}
var valid0 = _errs14 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.timing !== undefined){
let data7 = data.timing;
const _errs16 = errors;
if(!((data7 === "dispatch") || (data7 === "events"))){
validate19.errors = [{instancePath:instancePath+"/timing",schemaPath:"#/properties/timing/enum",keyword:"enum",params:{allowedValues: schema21.properties.timing.enum},message:"must be equal to one of the allowed values",schema:schema21.properties.timing.enum,parentSchema:schema21.properties.timing,data:data7}];
return false;
}
var valid0 = _errs16 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.marginPercent !== undefined){
let data8 = data.marginPercent;
const _errs17 = errors;
if(errors === _errs17){
if((typeof data8 == "number") && (isFinite(data8))){
if(data8 > 100 || isNaN(data8)){
validate19.errors = [{instancePath:instancePath+"/marginPercent",schemaPath:"#/properties/marginPercent/maximum",keyword:"maximum",params:{comparison: "<=", limit: 100},message:"must be <= 100",schema:100,parentSchema:schema21.properties.marginPercent,data:data8}];
return false;
}
else {
if(data8 < 0 || isNaN(data8)){
validate19.errors = [{instancePath:instancePath+"/marginPercent",schemaPath:"#/properties/marginPercent/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema21.properties.marginPercent,data:data8}];
return false;
}
}
}
else {
validate19.errors = [{instancePath:instancePath+"/marginPercent",schemaPath:"#/properties/marginPercent/type",keyword:"type",params:{type: "number"},message:"must be number",schema:schema21.properties.marginPercent.type,parentSchema:schema21.properties.marginPercent,data:data8}];
return false;
}
}
var valid0 = _errs17 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.tolerance !== undefined){
let data9 = data.tolerance;
const _errs19 = errors;
if(errors === _errs19){
if((typeof data9 == "number") && (isFinite(data9))){
if(data9 < 0 || isNaN(data9)){
validate19.errors = [{instancePath:instancePath+"/tolerance",schemaPath:"#/properties/tolerance/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema21.properties.tolerance,data:data9}];
return false;
}
}
else {
validate19.errors = [{instancePath:instancePath+"/tolerance",schemaPath:"#/properties/tolerance/type",keyword:"type",params:{type: "number"},message:"must be number",schema:schema21.properties.tolerance.type,parentSchema:schema21.properties.tolerance,data:data9}];
return false;
}
}
var valid0 = _errs19 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.element !== undefined){
let data10 = data.element;
const _errs21 = errors;
if(!((((data10 === "f32") || (data10 === "f64")) || (data10 === "f16")) || (data10 === "bf16"))){
validate19.errors = [{instancePath:instancePath+"/element",schemaPath:"#/properties/element/enum",keyword:"enum",params:{allowedValues: schema21.properties.element.enum},message:"must be equal to one of the allowed values",schema:schema21.properties.element.enum,parentSchema:schema21.properties.element,data:data10}];
return false;
}
var valid0 = _errs21 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.prepBlocks !== undefined){
let data11 = data.prepBlocks;
const _errs22 = errors;
if(!(((typeof data11 == "number") && (!(data11 % 1) && !isNaN(data11))) && (isFinite(data11)))){
validate19.errors = [{instancePath:instancePath+"/prepBlocks",schemaPath:"#/properties/prepBlocks/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema21.properties.prepBlocks.type,parentSchema:schema21.properties.prepBlocks,data:data11}];
return false;
}
if(errors === _errs22){
if((typeof data11 == "number") && (isFinite(data11))){
if(data11 > 33554431 || isNaN(data11)){
validate19.errors = [{instancePath:instancePath+"/prepBlocks",schemaPath:"#/properties/prepBlocks/maximum",keyword:"maximum",params:{comparison: "<=", limit: 33554431},message:"must be <= 33554431",schema:33554431,parentSchema:schema21.properties.prepBlocks,data:data11}];
return false;
}
else {
if(data11 < 1 || isNaN(data11)){
validate19.errors = [{instancePath:instancePath+"/prepBlocks",schemaPath:"#/properties/prepBlocks/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1},message:"must be >= 1",schema:1,parentSchema:schema21.properties.prepBlocks,data:data11}];
return false;
}
}
}
}
var valid0 = _errs22 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.outputDir !== undefined){
let data12 = data.outputDir;
const _errs24 = errors;
const _errs25 = errors;
if(errors === _errs25){
if(typeof data12 === "string"){
if(!pattern1.test(data12)){
validate19.errors = [{instancePath:instancePath+"/outputDir",schemaPath:"#/$defs/Name/pattern",keyword:"pattern",params:{pattern: "[\\s\\S]"},message:"must match pattern \""+"[\\s\\S]"+"\"",schema:"[\\s\\S]",parentSchema:schema22,data:data12}];
return false;
}
}
else {
validate19.errors = [{instancePath:instancePath+"/outputDir",schemaPath:"#/$defs/Name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema22.type,parentSchema:schema22,data:data12}];
return false;
}
}
var valid0 = _errs24 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.backend !== undefined){
let data13 = data.backend;
const _errs27 = errors;
if(!((data13 === "hip") || (data13 === "cuda"))){
validate19.errors = [{instancePath:instancePath+"/backend",schemaPath:"#/properties/backend/enum",keyword:"enum",params:{allowedValues: schema21.properties.backend.enum},message:"must be equal to one of the allowed values",schema:schema21.properties.backend.enum,parentSchema:schema21.properties.backend,data:data13}];
return false;
}
var valid0 = _errs27 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.device !== undefined){
let data14 = data.device;
const _errs28 = errors;
if(!(((typeof data14 == "number") && (!(data14 % 1) && !isNaN(data14))) && (isFinite(data14)))){
validate19.errors = [{instancePath:instancePath+"/device",schemaPath:"#/properties/device/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema21.properties.device.type,parentSchema:schema21.properties.device,data:data14}];
return false;
}
if(errors === _errs28){
if((typeof data14 == "number") && (isFinite(data14))){
if(data14 > 65535 || isNaN(data14)){
validate19.errors = [{instancePath:instancePath+"/device",schemaPath:"#/properties/device/maximum",keyword:"maximum",params:{comparison: "<=", limit: 65535},message:"must be <= 65535",schema:65535,parentSchema:schema21.properties.device,data:data14}];
return false;
}
else {
if(data14 < 0 || isNaN(data14)){
validate19.errors = [{instancePath:instancePath+"/device",schemaPath:"#/properties/device/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema21.properties.device,data:data14}];
return false;
}
}
}
}
var valid0 = _errs28 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
else {
validate19.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema21.type,parentSchema:schema21,data}];
return false;
}
}
validate19.errors = vErrors;
return errors === 0;
}

export const validateLaunchTimerOptions = validate22;
const schema25 = {"type":"object","additionalProperties":false,"properties":{"device":{},"mode":{"enum":["deferred","serial","off"]},"sampleEvery":{"type":"integer","minimum":1,"maximum":1073741824},"poolSize":{"type":"integer","minimum":1,"maximum":1048576},"allowDefaultStream":{"type":"boolean"}}};

function validate22(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(((((key0 === "device") || (key0 === "mode")) || (key0 === "sampleEvery")) || (key0 === "poolSize")) || (key0 === "allowDefaultStream"))){
validate22.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema25,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.mode !== undefined){
let data0 = data.mode;
const _errs2 = errors;
if(!(((data0 === "deferred") || (data0 === "serial")) || (data0 === "off"))){
validate22.errors = [{instancePath:instancePath+"/mode",schemaPath:"#/properties/mode/enum",keyword:"enum",params:{allowedValues: schema25.properties.mode.enum},message:"must be equal to one of the allowed values",schema:schema25.properties.mode.enum,parentSchema:schema25.properties.mode,data:data0}];
return false;
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.sampleEvery !== undefined){
let data1 = data.sampleEvery;
const _errs3 = errors;
if(!(((typeof data1 == "number") && (!(data1 % 1) && !isNaN(data1))) && (isFinite(data1)))){
validate22.errors = [{instancePath:instancePath+"/sampleEvery",schemaPath:"#/properties/sampleEvery/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema25.properties.sampleEvery.type,parentSchema:schema25.properties.sampleEvery,data:data1}];
return false;
}
if(errors === _errs3){
if((typeof data1 == "number") && (isFinite(data1))){
if(data1 > 1073741824 || isNaN(data1)){
validate22.errors = [{instancePath:instancePath+"/sampleEvery",schemaPath:"#/properties/sampleEvery/maximum",keyword:"maximum",params:{comparison: "<=", limit: 1073741824},message:"must be <= 1073741824",schema:1073741824,parentSchema:schema25.properties.sampleEvery,data:data1}];
return false;
}
else {
if(data1 < 1 || isNaN(data1)){
validate22.errors = [{instancePath:instancePath+"/sampleEvery",schemaPath:"#/properties/sampleEvery/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1},message:"must be >= 1",schema:1,parentSchema:schema25.properties.sampleEvery,data:data1}];
return false;
}
}
}
}
var valid0 = _errs3 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.poolSize !== undefined){
let data2 = data.poolSize;
const _errs5 = errors;
if(!(((typeof data2 == "number") && (!(data2 % 1) && !isNaN(data2))) && (isFinite(data2)))){
validate22.errors = [{instancePath:instancePath+"/poolSize",schemaPath:"#/properties/poolSize/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema25.properties.poolSize.type,parentSchema:schema25.properties.poolSize,data:data2}];
return false;
}
if(errors === _errs5){
if((typeof data2 == "number") && (isFinite(data2))){
if(data2 > 1048576 || isNaN(data2)){
validate22.errors = [{instancePath:instancePath+"/poolSize",schemaPath:"#/properties/poolSize/maximum",keyword:"maximum",params:{comparison: "<=", limit: 1048576},message:"must be <= 1048576",schema:1048576,parentSchema:schema25.properties.poolSize,data:data2}];
return false;
}
else {
if(data2 < 1 || isNaN(data2)){
validate22.errors = [{instancePath:instancePath+"/poolSize",schemaPath:"#/properties/poolSize/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1},message:"must be >= 1",schema:1,parentSchema:schema25.properties.poolSize,data:data2}];
return false;
}
}
}
}
var valid0 = _errs5 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.allowDefaultStream !== undefined){
let data3 = data.allowDefaultStream;
const _errs7 = errors;
if(typeof data3 !== "boolean"){
validate22.errors = [{instancePath:instancePath+"/allowDefaultStream",schemaPath:"#/properties/allowDefaultStream/type",keyword:"type",params:{type: "boolean"},message:"must be boolean",schema:schema25.properties.allowDefaultStream.type,parentSchema:schema25.properties.allowDefaultStream,data:data3}];
return false;
}
var valid0 = _errs7 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
else {
validate22.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema25.type,parentSchema:schema25,data}];
return false;
}
}
validate22.errors = vErrors;
return errors === 0;
}

export const validateBatchOptions = validate23;
const schema26 = {"type":"object","additionalProperties":false,"required":["stream","launches"],"properties":{"stream":{},"launches":{"type":"array","minItems":1,"maxItems":1024,"description":"an array of 1 to 1,024 labelled launches","items":{"type":"object","additionalProperties":false,"required":["label","launch"],"properties":{"label":{"$ref":"#/$defs/Name"},"launch":{}}}}}};

function validate23(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if(((data.stream === undefined) && (missing0 = "stream")) || ((data.launches === undefined) && (missing0 = "launches"))){
validate23.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0},message:"must have required property '"+missing0+"'",schema:schema26.required,parentSchema:schema26,data}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!((key0 === "stream") || (key0 === "launches"))){
validate23.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema26,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.launches !== undefined){
let data0 = data.launches;
const _errs2 = errors;
if(errors === _errs2){
if(Array.isArray(data0)){
if(data0.length > 1024){
validate23.errors = [{instancePath:instancePath+"/launches",schemaPath:"#/properties/launches/maxItems",keyword:"maxItems",params:{limit: 1024},message:"must NOT have more than 1024 items",schema:1024,parentSchema:schema26.properties.launches,data:data0}];
return false;
}
else {
if(data0.length < 1){
validate23.errors = [{instancePath:instancePath+"/launches",schemaPath:"#/properties/launches/minItems",keyword:"minItems",params:{limit: 1},message:"must NOT have fewer than 1 items",schema:1,parentSchema:schema26.properties.launches,data:data0}];
return false;
}
else {
var valid1 = true;
const len0 = data0.length;
for(let i0=0; i0<len0; i0++){
let data1 = data0[i0];
const _errs4 = errors;
if(errors === _errs4){
if(data1 && typeof data1 == "object" && !Array.isArray(data1)){
let missing1;
if(((data1.label === undefined) && (missing1 = "label")) || ((data1.launch === undefined) && (missing1 = "launch"))){
validate23.errors = [{instancePath:instancePath+"/launches/" + i0,schemaPath:"#/properties/launches/items/required",keyword:"required",params:{missingProperty: missing1},message:"must have required property '"+missing1+"'",schema:schema26.properties.launches.items.required,parentSchema:schema26.properties.launches.items,data:data1}];
return false;
}
else {
const _errs6 = errors;
for(const key1 in data1){
if(!((key1 === "label") || (key1 === "launch"))){
validate23.errors = [{instancePath:instancePath+"/launches/" + i0,schemaPath:"#/properties/launches/items/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key1},message:"must NOT have additional properties",schema:false,parentSchema:schema26.properties.launches.items,data:data1}];
return false;
break;
}
}
if(_errs6 === errors){
if(data1.label !== undefined){
let data2 = data1.label;
const _errs8 = errors;
if(errors === _errs8){
if(typeof data2 === "string"){
if(!pattern1.test(data2)){
validate23.errors = [{instancePath:instancePath+"/launches/" + i0+"/label",schemaPath:"#/$defs/Name/pattern",keyword:"pattern",params:{pattern: "[\\s\\S]"},message:"must match pattern \""+"[\\s\\S]"+"\"",schema:"[\\s\\S]",parentSchema:schema22,data:data2}];
return false;
}
}
else {
validate23.errors = [{instancePath:instancePath+"/launches/" + i0+"/label",schemaPath:"#/$defs/Name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema22.type,parentSchema:schema22,data:data2}];
return false;
}
}
}
}
}
}
else {
validate23.errors = [{instancePath:instancePath+"/launches/" + i0,schemaPath:"#/properties/launches/items/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema26.properties.launches.items.type,parentSchema:schema26.properties.launches.items,data:data1}];
return false;
}
}
var valid1 = _errs4 === errors;
if(!valid1){
break;
}
}
}
}
}
else {
validate23.errors = [{instancePath:instancePath+"/launches",schemaPath:"#/properties/launches/type",keyword:"type",params:{type: "array"},message:"must be array",schema:schema26.properties.launches.type,parentSchema:schema26.properties.launches,data:data0}];
return false;
}
}
}
}
}
}
else {
validate23.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema26.type,parentSchema:schema26,data}];
return false;
}
}
validate23.errors = vErrors;
return errors === 0;
}

export const validateBatchRunOptions = validate24;
const schema28 = {"type":"object","additionalProperties":false,"properties":{"timeoutMs":{"$ref":"#/$defs/Milliseconds"}}};
const schema29 = {"type":"number","minimum":0,"maximum":2147483647};

function validate24(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(key0 === "timeoutMs")){
validate24.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema28,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.timeoutMs !== undefined){
let data0 = data.timeoutMs;
const _errs3 = errors;
if(errors === _errs3){
if((typeof data0 == "number") && (isFinite(data0))){
if(data0 > 2147483647 || isNaN(data0)){
validate24.errors = [{instancePath:instancePath+"/timeoutMs",schemaPath:"#/$defs/Milliseconds/maximum",keyword:"maximum",params:{comparison: "<=", limit: 2147483647},message:"must be <= 2147483647",schema:2147483647,parentSchema:schema29,data:data0}];
return false;
}
else {
if(data0 < 0 || isNaN(data0)){
validate24.errors = [{instancePath:instancePath+"/timeoutMs",schemaPath:"#/$defs/Milliseconds/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema29,data:data0}];
return false;
}
}
}
else {
validate24.errors = [{instancePath:instancePath+"/timeoutMs",schemaPath:"#/$defs/Milliseconds/type",keyword:"type",params:{type: "number"},message:"must be number",schema:schema29.type,parentSchema:schema29,data:data0}];
return false;
}
}
}
}
}
else {
validate24.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema28.type,parentSchema:schema28,data}];
return false;
}
}
validate24.errors = vErrors;
return errors === 0;
}

export const validateDeviceOptions = validate25;
const schema30 = {"type":"object","additionalProperties":false,"properties":{"driver":{"enum":["auto","amdgpu","host"]},"queuesPerDevice":{"type":"integer","minimum":1,"maximum":64},"intercept":{"type":"boolean"}}};

function validate25(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(((key0 === "driver") || (key0 === "queuesPerDevice")) || (key0 === "intercept"))){
validate25.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema30,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.driver !== undefined){
let data0 = data.driver;
const _errs2 = errors;
if(!(((data0 === "auto") || (data0 === "amdgpu")) || (data0 === "host"))){
validate25.errors = [{instancePath:instancePath+"/driver",schemaPath:"#/properties/driver/enum",keyword:"enum",params:{allowedValues: schema30.properties.driver.enum},message:"must be equal to one of the allowed values",schema:schema30.properties.driver.enum,parentSchema:schema30.properties.driver,data:data0}];
return false;
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.queuesPerDevice !== undefined){
let data1 = data.queuesPerDevice;
const _errs3 = errors;
if(!(((typeof data1 == "number") && (!(data1 % 1) && !isNaN(data1))) && (isFinite(data1)))){
validate25.errors = [{instancePath:instancePath+"/queuesPerDevice",schemaPath:"#/properties/queuesPerDevice/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema30.properties.queuesPerDevice.type,parentSchema:schema30.properties.queuesPerDevice,data:data1}];
return false;
}
if(errors === _errs3){
if((typeof data1 == "number") && (isFinite(data1))){
if(data1 > 64 || isNaN(data1)){
validate25.errors = [{instancePath:instancePath+"/queuesPerDevice",schemaPath:"#/properties/queuesPerDevice/maximum",keyword:"maximum",params:{comparison: "<=", limit: 64},message:"must be <= 64",schema:64,parentSchema:schema30.properties.queuesPerDevice,data:data1}];
return false;
}
else {
if(data1 < 1 || isNaN(data1)){
validate25.errors = [{instancePath:instancePath+"/queuesPerDevice",schemaPath:"#/properties/queuesPerDevice/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1},message:"must be >= 1",schema:1,parentSchema:schema30.properties.queuesPerDevice,data:data1}];
return false;
}
}
}
}
var valid0 = _errs3 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.intercept !== undefined){
let data2 = data.intercept;
const _errs5 = errors;
if(typeof data2 !== "boolean"){
validate25.errors = [{instancePath:instancePath+"/intercept",schemaPath:"#/properties/intercept/type",keyword:"type",params:{type: "boolean"},message:"must be boolean",schema:schema30.properties.intercept.type,parentSchema:schema30.properties.intercept,data:data2}];
return false;
}
var valid0 = _errs5 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
else {
validate25.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema30.type,parentSchema:schema30,data}];
return false;
}
}
validate25.errors = vErrors;
return errors === 0;
}

export const validateProfilingOptions = validate26;
const schema31 = {"type":"object","additionalProperties":false,"properties":{"families":{"type":"array","items":{"$ref":"halprof-records#/$defs/Family"}},"lightweight":{"type":"boolean"},"stacks":{"type":"boolean"},"filter":{"type":"object","additionalProperties":false,"properties":{"function":{"$ref":"#/$defs/Name"},"commandBuffer":{"$ref":"#/$defs/Uint64"},"commandIndex":{"$ref":"#/$defs/Ordinal"},"device":{"$ref":"#/$defs/Ordinal"},"queue":{"$ref":"#/$defs/Ordinal"}}},"counterSets":{"type":"array","items":{"type":"object","additionalProperties":false,"properties":{"name":{"type":"string"},"counters":{"type":"array","items":{"$ref":"#/$defs/Name"},"minItems":1,"description":"an array of one or more names"}},"required":["counters"]}},"counterMode":{"enum":["dispatch","interval"]},"traceKernel":{"$ref":"#/$defs/Name"},"sink":{"type":"object"},"flushIntervalMs":{"$ref":"#/$defs/Milliseconds"},"metricsIntervalMs":{"type":"number","minimum":1,"maximum":2147483647},"maxBufferBytes":{"type":"integer","minimum":65536,"maximum":9007199254740991},"ringCapacity":{"$ref":"halprof-records#/$defs/RingCapacity"},"sinkTimeoutMs":{"$ref":"#/$defs/Milliseconds"},"attributes":{"type":"object","additionalProperties":{"type":["string","number","boolean"]}},"onError":{"description":"A function."}}};
const schema33 = {"enum":["queue-events","host-execution","device-queue-events","dispatch-events","counters","executable-metadata","executable-traces","memory-events","device-metrics","api-calls"]};
const schema35 = {"description":"A bigint or a safe integer, which JSON Schema cannot express."};
const schema36 = {"type":"integer","minimum":0,"maximum":4294967294};
const schema42 = {"type":"integer","minimum":1,"maximum":4194304};

function validate26(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(func2.call(schema31.properties, key0))){
validate26.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema31,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.families !== undefined){
let data0 = data.families;
const _errs2 = errors;
if(errors === _errs2){
if(Array.isArray(data0)){
var valid1 = true;
const len0 = data0.length;
for(let i0=0; i0<len0; i0++){
let data1 = data0[i0];
const _errs4 = errors;
if(!((((((((((data1 === "queue-events") || (data1 === "host-execution")) || (data1 === "device-queue-events")) || (data1 === "dispatch-events")) || (data1 === "counters")) || (data1 === "executable-metadata")) || (data1 === "executable-traces")) || (data1 === "memory-events")) || (data1 === "device-metrics")) || (data1 === "api-calls"))){
validate26.errors = [{instancePath:instancePath+"/families/" + i0,schemaPath:"halprof-records#/$defs/Family/enum",keyword:"enum",params:{allowedValues: schema33.enum},message:"must be equal to one of the allowed values",schema:schema33.enum,parentSchema:schema33,data:data1}];
return false;
}
var valid1 = _errs4 === errors;
if(!valid1){
break;
}
}
}
else {
validate26.errors = [{instancePath:instancePath+"/families",schemaPath:"#/properties/families/type",keyword:"type",params:{type: "array"},message:"must be array",schema:schema31.properties.families.type,parentSchema:schema31.properties.families,data:data0}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.lightweight !== undefined){
let data2 = data.lightweight;
const _errs6 = errors;
if(typeof data2 !== "boolean"){
validate26.errors = [{instancePath:instancePath+"/lightweight",schemaPath:"#/properties/lightweight/type",keyword:"type",params:{type: "boolean"},message:"must be boolean",schema:schema31.properties.lightweight.type,parentSchema:schema31.properties.lightweight,data:data2}];
return false;
}
var valid0 = _errs6 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.stacks !== undefined){
let data3 = data.stacks;
const _errs8 = errors;
if(typeof data3 !== "boolean"){
validate26.errors = [{instancePath:instancePath+"/stacks",schemaPath:"#/properties/stacks/type",keyword:"type",params:{type: "boolean"},message:"must be boolean",schema:schema31.properties.stacks.type,parentSchema:schema31.properties.stacks,data:data3}];
return false;
}
var valid0 = _errs8 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.filter !== undefined){
let data4 = data.filter;
const _errs10 = errors;
if(errors === _errs10){
if(data4 && typeof data4 == "object" && !Array.isArray(data4)){
const _errs12 = errors;
for(const key1 in data4){
if(!(((((key1 === "function") || (key1 === "commandBuffer")) || (key1 === "commandIndex")) || (key1 === "device")) || (key1 === "queue"))){
validate26.errors = [{instancePath:instancePath+"/filter",schemaPath:"#/properties/filter/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key1},message:"must NOT have additional properties",schema:false,parentSchema:schema31.properties.filter,data:data4}];
return false;
break;
}
}
if(_errs12 === errors){
if(data4.function !== undefined){
let data5 = data4.function;
const _errs13 = errors;
const _errs14 = errors;
if(errors === _errs14){
if(typeof data5 === "string"){
if(!pattern1.test(data5)){
validate26.errors = [{instancePath:instancePath+"/filter/function",schemaPath:"#/$defs/Name/pattern",keyword:"pattern",params:{pattern: "[\\s\\S]"},message:"must match pattern \""+"[\\s\\S]"+"\"",schema:"[\\s\\S]",parentSchema:schema22,data:data5}];
return false;
}
}
else {
validate26.errors = [{instancePath:instancePath+"/filter/function",schemaPath:"#/$defs/Name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema22.type,parentSchema:schema22,data:data5}];
return false;
}
}
var valid3 = _errs13 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data4.commandBuffer !== undefined){
const _errs16 = errors;
var valid3 = _errs16 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data4.commandIndex !== undefined){
let data7 = data4.commandIndex;
const _errs17 = errors;
const _errs18 = errors;
if(!(((typeof data7 == "number") && (!(data7 % 1) && !isNaN(data7))) && (isFinite(data7)))){
validate26.errors = [{instancePath:instancePath+"/filter/commandIndex",schemaPath:"#/$defs/Ordinal/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema36.type,parentSchema:schema36,data:data7}];
return false;
}
if(errors === _errs18){
if((typeof data7 == "number") && (isFinite(data7))){
if(data7 > 4294967294 || isNaN(data7)){
validate26.errors = [{instancePath:instancePath+"/filter/commandIndex",schemaPath:"#/$defs/Ordinal/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967294},message:"must be <= 4294967294",schema:4294967294,parentSchema:schema36,data:data7}];
return false;
}
else {
if(data7 < 0 || isNaN(data7)){
validate26.errors = [{instancePath:instancePath+"/filter/commandIndex",schemaPath:"#/$defs/Ordinal/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema36,data:data7}];
return false;
}
}
}
}
var valid3 = _errs17 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data4.device !== undefined){
let data8 = data4.device;
const _errs20 = errors;
const _errs21 = errors;
if(!(((typeof data8 == "number") && (!(data8 % 1) && !isNaN(data8))) && (isFinite(data8)))){
validate26.errors = [{instancePath:instancePath+"/filter/device",schemaPath:"#/$defs/Ordinal/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema36.type,parentSchema:schema36,data:data8}];
return false;
}
if(errors === _errs21){
if((typeof data8 == "number") && (isFinite(data8))){
if(data8 > 4294967294 || isNaN(data8)){
validate26.errors = [{instancePath:instancePath+"/filter/device",schemaPath:"#/$defs/Ordinal/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967294},message:"must be <= 4294967294",schema:4294967294,parentSchema:schema36,data:data8}];
return false;
}
else {
if(data8 < 0 || isNaN(data8)){
validate26.errors = [{instancePath:instancePath+"/filter/device",schemaPath:"#/$defs/Ordinal/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema36,data:data8}];
return false;
}
}
}
}
var valid3 = _errs20 === errors;
}
else {
var valid3 = true;
}
if(valid3){
if(data4.queue !== undefined){
let data9 = data4.queue;
const _errs23 = errors;
const _errs24 = errors;
if(!(((typeof data9 == "number") && (!(data9 % 1) && !isNaN(data9))) && (isFinite(data9)))){
validate26.errors = [{instancePath:instancePath+"/filter/queue",schemaPath:"#/$defs/Ordinal/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema36.type,parentSchema:schema36,data:data9}];
return false;
}
if(errors === _errs24){
if((typeof data9 == "number") && (isFinite(data9))){
if(data9 > 4294967294 || isNaN(data9)){
validate26.errors = [{instancePath:instancePath+"/filter/queue",schemaPath:"#/$defs/Ordinal/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967294},message:"must be <= 4294967294",schema:4294967294,parentSchema:schema36,data:data9}];
return false;
}
else {
if(data9 < 0 || isNaN(data9)){
validate26.errors = [{instancePath:instancePath+"/filter/queue",schemaPath:"#/$defs/Ordinal/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema36,data:data9}];
return false;
}
}
}
}
var valid3 = _errs23 === errors;
}
else {
var valid3 = true;
}
}
}
}
}
}
}
else {
validate26.errors = [{instancePath:instancePath+"/filter",schemaPath:"#/properties/filter/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema31.properties.filter.type,parentSchema:schema31.properties.filter,data:data4}];
return false;
}
}
var valid0 = _errs10 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.counterSets !== undefined){
let data10 = data.counterSets;
const _errs26 = errors;
if(errors === _errs26){
if(Array.isArray(data10)){
var valid9 = true;
const len1 = data10.length;
for(let i1=0; i1<len1; i1++){
let data11 = data10[i1];
const _errs28 = errors;
if(errors === _errs28){
if(data11 && typeof data11 == "object" && !Array.isArray(data11)){
let missing0;
if((data11.counters === undefined) && (missing0 = "counters")){
validate26.errors = [{instancePath:instancePath+"/counterSets/" + i1,schemaPath:"#/properties/counterSets/items/required",keyword:"required",params:{missingProperty: missing0},message:"must have required property '"+missing0+"'",schema:schema31.properties.counterSets.items.required,parentSchema:schema31.properties.counterSets.items,data:data11}];
return false;
}
else {
const _errs30 = errors;
for(const key2 in data11){
if(!((key2 === "name") || (key2 === "counters"))){
validate26.errors = [{instancePath:instancePath+"/counterSets/" + i1,schemaPath:"#/properties/counterSets/items/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key2},message:"must NOT have additional properties",schema:false,parentSchema:schema31.properties.counterSets.items,data:data11}];
return false;
break;
}
}
if(_errs30 === errors){
if(data11.name !== undefined){
let data12 = data11.name;
const _errs31 = errors;
if(typeof data12 !== "string"){
validate26.errors = [{instancePath:instancePath+"/counterSets/" + i1+"/name",schemaPath:"#/properties/counterSets/items/properties/name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema31.properties.counterSets.items.properties.name.type,parentSchema:schema31.properties.counterSets.items.properties.name,data:data12}];
return false;
}
var valid10 = _errs31 === errors;
}
else {
var valid10 = true;
}
if(valid10){
if(data11.counters !== undefined){
let data13 = data11.counters;
const _errs33 = errors;
if(errors === _errs33){
if(Array.isArray(data13)){
if(data13.length < 1){
validate26.errors = [{instancePath:instancePath+"/counterSets/" + i1+"/counters",schemaPath:"#/properties/counterSets/items/properties/counters/minItems",keyword:"minItems",params:{limit: 1},message:"must NOT have fewer than 1 items",schema:1,parentSchema:schema31.properties.counterSets.items.properties.counters,data:data13}];
return false;
}
else {
var valid11 = true;
const len2 = data13.length;
for(let i2=0; i2<len2; i2++){
let data14 = data13[i2];
const _errs35 = errors;
const _errs36 = errors;
if(errors === _errs36){
if(typeof data14 === "string"){
if(!pattern1.test(data14)){
validate26.errors = [{instancePath:instancePath+"/counterSets/" + i1+"/counters/" + i2,schemaPath:"#/$defs/Name/pattern",keyword:"pattern",params:{pattern: "[\\s\\S]"},message:"must match pattern \""+"[\\s\\S]"+"\"",schema:"[\\s\\S]",parentSchema:schema22,data:data14}];
return false;
}
}
else {
validate26.errors = [{instancePath:instancePath+"/counterSets/" + i1+"/counters/" + i2,schemaPath:"#/$defs/Name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema22.type,parentSchema:schema22,data:data14}];
return false;
}
}
var valid11 = _errs35 === errors;
if(!valid11){
break;
}
}
}
}
else {
validate26.errors = [{instancePath:instancePath+"/counterSets/" + i1+"/counters",schemaPath:"#/properties/counterSets/items/properties/counters/type",keyword:"type",params:{type: "array"},message:"must be array",schema:schema31.properties.counterSets.items.properties.counters.type,parentSchema:schema31.properties.counterSets.items.properties.counters,data:data13}];
return false;
}
}
var valid10 = _errs33 === errors;
}
else {
var valid10 = true;
}
}
}
}
}
else {
validate26.errors = [{instancePath:instancePath+"/counterSets/" + i1,schemaPath:"#/properties/counterSets/items/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema31.properties.counterSets.items.type,parentSchema:schema31.properties.counterSets.items,data:data11}];
return false;
}
}
var valid9 = _errs28 === errors;
if(!valid9){
break;
}
}
}
else {
validate26.errors = [{instancePath:instancePath+"/counterSets",schemaPath:"#/properties/counterSets/type",keyword:"type",params:{type: "array"},message:"must be array",schema:schema31.properties.counterSets.type,parentSchema:schema31.properties.counterSets,data:data10}];
return false;
}
}
var valid0 = _errs26 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.counterMode !== undefined){
let data15 = data.counterMode;
const _errs38 = errors;
if(!((data15 === "dispatch") || (data15 === "interval"))){
validate26.errors = [{instancePath:instancePath+"/counterMode",schemaPath:"#/properties/counterMode/enum",keyword:"enum",params:{allowedValues: schema31.properties.counterMode.enum},message:"must be equal to one of the allowed values",schema:schema31.properties.counterMode.enum,parentSchema:schema31.properties.counterMode,data:data15}];
return false;
}
var valid0 = _errs38 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.traceKernel !== undefined){
let data16 = data.traceKernel;
const _errs39 = errors;
const _errs40 = errors;
if(errors === _errs40){
if(typeof data16 === "string"){
if(!pattern1.test(data16)){
validate26.errors = [{instancePath:instancePath+"/traceKernel",schemaPath:"#/$defs/Name/pattern",keyword:"pattern",params:{pattern: "[\\s\\S]"},message:"must match pattern \""+"[\\s\\S]"+"\"",schema:"[\\s\\S]",parentSchema:schema22,data:data16}];
return false;
}
}
else {
validate26.errors = [{instancePath:instancePath+"/traceKernel",schemaPath:"#/$defs/Name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema22.type,parentSchema:schema22,data:data16}];
return false;
}
}
var valid0 = _errs39 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.sink !== undefined){
let data17 = data.sink;
const _errs42 = errors;
if(!(data17 && typeof data17 == "object" && !Array.isArray(data17))){
validate26.errors = [{instancePath:instancePath+"/sink",schemaPath:"#/properties/sink/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema31.properties.sink.type,parentSchema:schema31.properties.sink,data:data17}];
return false;
}
var valid0 = _errs42 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.flushIntervalMs !== undefined){
let data18 = data.flushIntervalMs;
const _errs44 = errors;
const _errs45 = errors;
if(errors === _errs45){
if((typeof data18 == "number") && (isFinite(data18))){
if(data18 > 2147483647 || isNaN(data18)){
validate26.errors = [{instancePath:instancePath+"/flushIntervalMs",schemaPath:"#/$defs/Milliseconds/maximum",keyword:"maximum",params:{comparison: "<=", limit: 2147483647},message:"must be <= 2147483647",schema:2147483647,parentSchema:schema29,data:data18}];
return false;
}
else {
if(data18 < 0 || isNaN(data18)){
validate26.errors = [{instancePath:instancePath+"/flushIntervalMs",schemaPath:"#/$defs/Milliseconds/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema29,data:data18}];
return false;
}
}
}
else {
validate26.errors = [{instancePath:instancePath+"/flushIntervalMs",schemaPath:"#/$defs/Milliseconds/type",keyword:"type",params:{type: "number"},message:"must be number",schema:schema29.type,parentSchema:schema29,data:data18}];
return false;
}
}
var valid0 = _errs44 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.metricsIntervalMs !== undefined){
let data19 = data.metricsIntervalMs;
const _errs47 = errors;
if(errors === _errs47){
if((typeof data19 == "number") && (isFinite(data19))){
if(data19 > 2147483647 || isNaN(data19)){
validate26.errors = [{instancePath:instancePath+"/metricsIntervalMs",schemaPath:"#/properties/metricsIntervalMs/maximum",keyword:"maximum",params:{comparison: "<=", limit: 2147483647},message:"must be <= 2147483647",schema:2147483647,parentSchema:schema31.properties.metricsIntervalMs,data:data19}];
return false;
}
else {
if(data19 < 1 || isNaN(data19)){
validate26.errors = [{instancePath:instancePath+"/metricsIntervalMs",schemaPath:"#/properties/metricsIntervalMs/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1},message:"must be >= 1",schema:1,parentSchema:schema31.properties.metricsIntervalMs,data:data19}];
return false;
}
}
}
else {
validate26.errors = [{instancePath:instancePath+"/metricsIntervalMs",schemaPath:"#/properties/metricsIntervalMs/type",keyword:"type",params:{type: "number"},message:"must be number",schema:schema31.properties.metricsIntervalMs.type,parentSchema:schema31.properties.metricsIntervalMs,data:data19}];
return false;
}
}
var valid0 = _errs47 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.maxBufferBytes !== undefined){
let data20 = data.maxBufferBytes;
const _errs49 = errors;
if(!(((typeof data20 == "number") && (!(data20 % 1) && !isNaN(data20))) && (isFinite(data20)))){
validate26.errors = [{instancePath:instancePath+"/maxBufferBytes",schemaPath:"#/properties/maxBufferBytes/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema31.properties.maxBufferBytes.type,parentSchema:schema31.properties.maxBufferBytes,data:data20}];
return false;
}
if(errors === _errs49){
if((typeof data20 == "number") && (isFinite(data20))){
if(data20 > 9007199254740991 || isNaN(data20)){
validate26.errors = [{instancePath:instancePath+"/maxBufferBytes",schemaPath:"#/properties/maxBufferBytes/maximum",keyword:"maximum",params:{comparison: "<=", limit: 9007199254740991},message:"must be <= 9007199254740991",schema:9007199254740991,parentSchema:schema31.properties.maxBufferBytes,data:data20}];
return false;
}
else {
if(data20 < 65536 || isNaN(data20)){
validate26.errors = [{instancePath:instancePath+"/maxBufferBytes",schemaPath:"#/properties/maxBufferBytes/minimum",keyword:"minimum",params:{comparison: ">=", limit: 65536},message:"must be >= 65536",schema:65536,parentSchema:schema31.properties.maxBufferBytes,data:data20}];
return false;
}
}
}
}
var valid0 = _errs49 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.ringCapacity !== undefined){
let data21 = data.ringCapacity;
const _errs51 = errors;
const _errs52 = errors;
if(!(((typeof data21 == "number") && (!(data21 % 1) && !isNaN(data21))) && (isFinite(data21)))){
validate26.errors = [{instancePath:instancePath+"/ringCapacity",schemaPath:"halprof-records#/$defs/RingCapacity/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema42.type,parentSchema:schema42,data:data21}];
return false;
}
if(errors === _errs52){
if((typeof data21 == "number") && (isFinite(data21))){
if(data21 > 4194304 || isNaN(data21)){
validate26.errors = [{instancePath:instancePath+"/ringCapacity",schemaPath:"halprof-records#/$defs/RingCapacity/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4194304},message:"must be <= 4194304",schema:4194304,parentSchema:schema42,data:data21}];
return false;
}
else {
if(data21 < 1 || isNaN(data21)){
validate26.errors = [{instancePath:instancePath+"/ringCapacity",schemaPath:"halprof-records#/$defs/RingCapacity/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1},message:"must be >= 1",schema:1,parentSchema:schema42,data:data21}];
return false;
}
}
}
}
var valid0 = _errs51 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.sinkTimeoutMs !== undefined){
let data22 = data.sinkTimeoutMs;
const _errs54 = errors;
const _errs55 = errors;
if(errors === _errs55){
if((typeof data22 == "number") && (isFinite(data22))){
if(data22 > 2147483647 || isNaN(data22)){
validate26.errors = [{instancePath:instancePath+"/sinkTimeoutMs",schemaPath:"#/$defs/Milliseconds/maximum",keyword:"maximum",params:{comparison: "<=", limit: 2147483647},message:"must be <= 2147483647",schema:2147483647,parentSchema:schema29,data:data22}];
return false;
}
else {
if(data22 < 0 || isNaN(data22)){
validate26.errors = [{instancePath:instancePath+"/sinkTimeoutMs",schemaPath:"#/$defs/Milliseconds/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema29,data:data22}];
return false;
}
}
}
else {
validate26.errors = [{instancePath:instancePath+"/sinkTimeoutMs",schemaPath:"#/$defs/Milliseconds/type",keyword:"type",params:{type: "number"},message:"must be number",schema:schema29.type,parentSchema:schema29,data:data22}];
return false;
}
}
var valid0 = _errs54 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.attributes !== undefined){
let data23 = data.attributes;
const _errs57 = errors;
if(errors === _errs57){
if(data23 && typeof data23 == "object" && !Array.isArray(data23)){
for(const key3 in data23){
let data24 = data23[key3];
const _errs60 = errors;
if(((typeof data24 !== "string") && (!((typeof data24 == "number") && (isFinite(data24))))) && (typeof data24 !== "boolean")){
validate26.errors = [{instancePath:instancePath+"/attributes/" + key3.replace(/~/g, "~0").replace(/\//g, "~1"),schemaPath:"#/properties/attributes/additionalProperties/type",keyword:"type",params:{type: schema31.properties.attributes.additionalProperties.type},message:"must be string,number,boolean",schema:schema31.properties.attributes.additionalProperties.type,parentSchema:schema31.properties.attributes.additionalProperties,data:data24}];
return false;
}
var valid17 = _errs60 === errors;
if(!valid17){
break;
}
}
}
else {
validate26.errors = [{instancePath:instancePath+"/attributes",schemaPath:"#/properties/attributes/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema31.properties.attributes.type,parentSchema:schema31.properties.attributes,data:data23}];
return false;
}
}
var valid0 = _errs57 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
else {
validate26.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema31.type,parentSchema:schema31,data}];
return false;
}
}
validate26.errors = vErrors;
return errors === 0;
}

export const validateRecordProgramOptions = validate28;
const schema44 = {"type":"object","additionalProperties":false,"required":["command","sink"],"properties":{"command":{"type":"array","minItems":1,"description":"an array of the program and its arguments","items":{"type":"string","pattern":"^[^\\u0000]*$","description":"a string with no NUL"}},"sink":{"type":"object"},"env":{"type":"object"},"cwd":{"$ref":"#/$defs/Name"},"stdio":{"type":["string","array"],"pattern":"^(inherit|ignore|pipe)$","description":"'inherit', 'ignore', 'pipe' or an array","items":{"type":["string","integer","object","null"],"pattern":"^(inherit|ignore|pipe)$","minimum":0,"description":"'inherit', 'ignore', 'pipe', a descriptor or a stream that has one"}},"signal":{"description":"An AbortSignal."},"preload":{"type":"boolean"},"stacks":{"type":"boolean"},"delayMs":{"$ref":"#/$defs/Milliseconds"},"durationMs":{"type":"number","minimum":1,"maximum":2147483647},"listen":{"$ref":"#/$defs/Name"},"families":{"$ref":"#/$defs/ProfilingOptions/properties/families"},"filter":{"$ref":"#/$defs/ProfilingOptions/properties/filter"},"counterSets":{"$ref":"#/$defs/ProfilingOptions/properties/counterSets"},"counterMode":{"$ref":"#/$defs/ProfilingOptions/properties/counterMode"},"traceKernel":{"$ref":"#/$defs/ProfilingOptions/properties/traceKernel"},"flushIntervalMs":{"$ref":"#/$defs/ProfilingOptions/properties/flushIntervalMs"},"metricsIntervalMs":{"$ref":"#/$defs/ProfilingOptions/properties/metricsIntervalMs"},"maxBufferBytes":{"$ref":"#/$defs/ProfilingOptions/properties/maxBufferBytes"},"ringCapacity":{"$ref":"#/$defs/ProfilingOptions/properties/ringCapacity"},"sinkTimeoutMs":{"$ref":"#/$defs/ProfilingOptions/properties/sinkTimeoutMs"},"attributes":{"$ref":"#/$defs/ProfilingOptions/properties/attributes"},"onError":{"description":"A function."}}};
const schema58 = {"enum":["dispatch","interval"]};
const schema61 = {"type":"number","minimum":1,"maximum":2147483647};
const schema62 = {"type":"integer","minimum":65536,"maximum":9007199254740991};
const schema65 = {"type":"object","additionalProperties":{"type":["string","number","boolean"]}};
const pattern8 = new RegExp("^[^\\u0000]*$", "u");
const pattern10 = new RegExp("^(inherit|ignore|pipe)$", "u");
const schema48 = {"type":"array","items":{"$ref":"halprof-records#/$defs/Family"}};

function validate29(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(Array.isArray(data)){
var valid0 = true;
const len0 = data.length;
for(let i0=0; i0<len0; i0++){
let data0 = data[i0];
const _errs1 = errors;
if(!((((((((((data0 === "queue-events") || (data0 === "host-execution")) || (data0 === "device-queue-events")) || (data0 === "dispatch-events")) || (data0 === "counters")) || (data0 === "executable-metadata")) || (data0 === "executable-traces")) || (data0 === "memory-events")) || (data0 === "device-metrics")) || (data0 === "api-calls"))){
validate29.errors = [{instancePath:instancePath+"/" + i0,schemaPath:"halprof-records#/$defs/Family/enum",keyword:"enum",params:{allowedValues: schema33.enum},message:"must be equal to one of the allowed values",schema:schema33.enum,parentSchema:schema33,data:data0}];
return false;
}
var valid0 = _errs1 === errors;
if(!valid0){
break;
}
}
}
else {
validate29.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "array"},message:"must be array",schema:schema48.type,parentSchema:schema48,data}];
return false;
}
}
validate29.errors = vErrors;
return errors === 0;
}

const schema50 = {"type":"object","additionalProperties":false,"properties":{"function":{"$ref":"#/$defs/Name"},"commandBuffer":{"$ref":"#/$defs/Uint64"},"commandIndex":{"$ref":"#/$defs/Ordinal"},"device":{"$ref":"#/$defs/Ordinal"},"queue":{"$ref":"#/$defs/Ordinal"}}};

function validate31(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(((((key0 === "function") || (key0 === "commandBuffer")) || (key0 === "commandIndex")) || (key0 === "device")) || (key0 === "queue"))){
validate31.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema50,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.function !== undefined){
let data0 = data.function;
const _errs2 = errors;
const _errs3 = errors;
if(errors === _errs3){
if(typeof data0 === "string"){
if(!pattern1.test(data0)){
validate31.errors = [{instancePath:instancePath+"/function",schemaPath:"#/$defs/Name/pattern",keyword:"pattern",params:{pattern: "[\\s\\S]"},message:"must match pattern \""+"[\\s\\S]"+"\"",schema:"[\\s\\S]",parentSchema:schema22,data:data0}];
return false;
}
}
else {
validate31.errors = [{instancePath:instancePath+"/function",schemaPath:"#/$defs/Name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema22.type,parentSchema:schema22,data:data0}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.commandBuffer !== undefined){
const _errs5 = errors;
var valid0 = _errs5 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.commandIndex !== undefined){
let data2 = data.commandIndex;
const _errs6 = errors;
const _errs7 = errors;
if(!(((typeof data2 == "number") && (!(data2 % 1) && !isNaN(data2))) && (isFinite(data2)))){
validate31.errors = [{instancePath:instancePath+"/commandIndex",schemaPath:"#/$defs/Ordinal/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema36.type,parentSchema:schema36,data:data2}];
return false;
}
if(errors === _errs7){
if((typeof data2 == "number") && (isFinite(data2))){
if(data2 > 4294967294 || isNaN(data2)){
validate31.errors = [{instancePath:instancePath+"/commandIndex",schemaPath:"#/$defs/Ordinal/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967294},message:"must be <= 4294967294",schema:4294967294,parentSchema:schema36,data:data2}];
return false;
}
else {
if(data2 < 0 || isNaN(data2)){
validate31.errors = [{instancePath:instancePath+"/commandIndex",schemaPath:"#/$defs/Ordinal/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema36,data:data2}];
return false;
}
}
}
}
var valid0 = _errs6 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.device !== undefined){
let data3 = data.device;
const _errs9 = errors;
const _errs10 = errors;
if(!(((typeof data3 == "number") && (!(data3 % 1) && !isNaN(data3))) && (isFinite(data3)))){
validate31.errors = [{instancePath:instancePath+"/device",schemaPath:"#/$defs/Ordinal/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema36.type,parentSchema:schema36,data:data3}];
return false;
}
if(errors === _errs10){
if((typeof data3 == "number") && (isFinite(data3))){
if(data3 > 4294967294 || isNaN(data3)){
validate31.errors = [{instancePath:instancePath+"/device",schemaPath:"#/$defs/Ordinal/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967294},message:"must be <= 4294967294",schema:4294967294,parentSchema:schema36,data:data3}];
return false;
}
else {
if(data3 < 0 || isNaN(data3)){
validate31.errors = [{instancePath:instancePath+"/device",schemaPath:"#/$defs/Ordinal/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema36,data:data3}];
return false;
}
}
}
}
var valid0 = _errs9 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.queue !== undefined){
let data4 = data.queue;
const _errs12 = errors;
const _errs13 = errors;
if(!(((typeof data4 == "number") && (!(data4 % 1) && !isNaN(data4))) && (isFinite(data4)))){
validate31.errors = [{instancePath:instancePath+"/queue",schemaPath:"#/$defs/Ordinal/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema36.type,parentSchema:schema36,data:data4}];
return false;
}
if(errors === _errs13){
if((typeof data4 == "number") && (isFinite(data4))){
if(data4 > 4294967294 || isNaN(data4)){
validate31.errors = [{instancePath:instancePath+"/queue",schemaPath:"#/$defs/Ordinal/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967294},message:"must be <= 4294967294",schema:4294967294,parentSchema:schema36,data:data4}];
return false;
}
else {
if(data4 < 0 || isNaN(data4)){
validate31.errors = [{instancePath:instancePath+"/queue",schemaPath:"#/$defs/Ordinal/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema36,data:data4}];
return false;
}
}
}
}
var valid0 = _errs12 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
}
else {
validate31.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema50.type,parentSchema:schema50,data}];
return false;
}
}
validate31.errors = vErrors;
return errors === 0;
}

const schema56 = {"type":"array","items":{"type":"object","additionalProperties":false,"properties":{"name":{"type":"string"},"counters":{"type":"array","items":{"$ref":"#/$defs/Name"},"minItems":1,"description":"an array of one or more names"}},"required":["counters"]}};

function validate33(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(Array.isArray(data)){
var valid0 = true;
const len0 = data.length;
for(let i0=0; i0<len0; i0++){
let data0 = data[i0];
const _errs1 = errors;
if(errors === _errs1){
if(data0 && typeof data0 == "object" && !Array.isArray(data0)){
let missing0;
if((data0.counters === undefined) && (missing0 = "counters")){
validate33.errors = [{instancePath:instancePath+"/" + i0,schemaPath:"#/items/required",keyword:"required",params:{missingProperty: missing0},message:"must have required property '"+missing0+"'",schema:schema56.items.required,parentSchema:schema56.items,data:data0}];
return false;
}
else {
const _errs3 = errors;
for(const key0 in data0){
if(!((key0 === "name") || (key0 === "counters"))){
validate33.errors = [{instancePath:instancePath+"/" + i0,schemaPath:"#/items/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema56.items,data:data0}];
return false;
break;
}
}
if(_errs3 === errors){
if(data0.name !== undefined){
let data1 = data0.name;
const _errs4 = errors;
if(typeof data1 !== "string"){
validate33.errors = [{instancePath:instancePath+"/" + i0+"/name",schemaPath:"#/items/properties/name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema56.items.properties.name.type,parentSchema:schema56.items.properties.name,data:data1}];
return false;
}
var valid1 = _errs4 === errors;
}
else {
var valid1 = true;
}
if(valid1){
if(data0.counters !== undefined){
let data2 = data0.counters;
const _errs6 = errors;
if(errors === _errs6){
if(Array.isArray(data2)){
if(data2.length < 1){
validate33.errors = [{instancePath:instancePath+"/" + i0+"/counters",schemaPath:"#/items/properties/counters/minItems",keyword:"minItems",params:{limit: 1},message:"must NOT have fewer than 1 items",schema:1,parentSchema:schema56.items.properties.counters,data:data2}];
return false;
}
else {
var valid2 = true;
const len1 = data2.length;
for(let i1=0; i1<len1; i1++){
let data3 = data2[i1];
const _errs8 = errors;
const _errs9 = errors;
if(errors === _errs9){
if(typeof data3 === "string"){
if(!pattern1.test(data3)){
validate33.errors = [{instancePath:instancePath+"/" + i0+"/counters/" + i1,schemaPath:"#/$defs/Name/pattern",keyword:"pattern",params:{pattern: "[\\s\\S]"},message:"must match pattern \""+"[\\s\\S]"+"\"",schema:"[\\s\\S]",parentSchema:schema22,data:data3}];
return false;
}
}
else {
validate33.errors = [{instancePath:instancePath+"/" + i0+"/counters/" + i1,schemaPath:"#/$defs/Name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema22.type,parentSchema:schema22,data:data3}];
return false;
}
}
var valid2 = _errs8 === errors;
if(!valid2){
break;
}
}
}
}
else {
validate33.errors = [{instancePath:instancePath+"/" + i0+"/counters",schemaPath:"#/items/properties/counters/type",keyword:"type",params:{type: "array"},message:"must be array",schema:schema56.items.properties.counters.type,parentSchema:schema56.items.properties.counters,data:data2}];
return false;
}
}
var valid1 = _errs6 === errors;
}
else {
var valid1 = true;
}
}
}
}
}
else {
validate33.errors = [{instancePath:instancePath+"/" + i0,schemaPath:"#/items/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema56.items.type,parentSchema:schema56.items,data:data0}];
return false;
}
}
var valid0 = _errs1 === errors;
if(!valid0){
break;
}
}
}
else {
validate33.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "array"},message:"must be array",schema:schema56.type,parentSchema:schema56,data}];
return false;
}
}
validate33.errors = vErrors;
return errors === 0;
}


function validate28(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if(((data.command === undefined) && (missing0 = "command")) || ((data.sink === undefined) && (missing0 = "sink"))){
validate28.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0},message:"must have required property '"+missing0+"'",schema:schema44.required,parentSchema:schema44,data}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!(func2.call(schema44.properties, key0))){
validate28.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema44,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.command !== undefined){
let data0 = data.command;
const _errs2 = errors;
if(errors === _errs2){
if(Array.isArray(data0)){
if(data0.length < 1){
validate28.errors = [{instancePath:instancePath+"/command",schemaPath:"#/properties/command/minItems",keyword:"minItems",params:{limit: 1},message:"must NOT have fewer than 1 items",schema:1,parentSchema:schema44.properties.command,data:data0}];
return false;
}
else {
var valid1 = true;
const len0 = data0.length;
for(let i0=0; i0<len0; i0++){
let data1 = data0[i0];
const _errs4 = errors;
if(errors === _errs4){
if(typeof data1 === "string"){
if(!pattern8.test(data1)){
validate28.errors = [{instancePath:instancePath+"/command/" + i0,schemaPath:"#/properties/command/items/pattern",keyword:"pattern",params:{pattern: "^[^\\u0000]*$"},message:"must match pattern \""+"^[^\\u0000]*$"+"\"",schema:"^[^\\u0000]*$",parentSchema:schema44.properties.command.items,data:data1}];
return false;
}
}
else {
validate28.errors = [{instancePath:instancePath+"/command/" + i0,schemaPath:"#/properties/command/items/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema44.properties.command.items.type,parentSchema:schema44.properties.command.items,data:data1}];
return false;
}
}
var valid1 = _errs4 === errors;
if(!valid1){
break;
}
}
}
}
else {
validate28.errors = [{instancePath:instancePath+"/command",schemaPath:"#/properties/command/type",keyword:"type",params:{type: "array"},message:"must be array",schema:schema44.properties.command.type,parentSchema:schema44.properties.command,data:data0}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.sink !== undefined){
let data2 = data.sink;
const _errs6 = errors;
if(!(data2 && typeof data2 == "object" && !Array.isArray(data2))){
validate28.errors = [{instancePath:instancePath+"/sink",schemaPath:"#/properties/sink/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema44.properties.sink.type,parentSchema:schema44.properties.sink,data:data2}];
return false;
}
var valid0 = _errs6 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.env !== undefined){
let data3 = data.env;
const _errs8 = errors;
if(!(data3 && typeof data3 == "object" && !Array.isArray(data3))){
validate28.errors = [{instancePath:instancePath+"/env",schemaPath:"#/properties/env/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema44.properties.env.type,parentSchema:schema44.properties.env,data:data3}];
return false;
}
var valid0 = _errs8 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.cwd !== undefined){
let data4 = data.cwd;
const _errs10 = errors;
const _errs11 = errors;
if(errors === _errs11){
if(typeof data4 === "string"){
if(!pattern1.test(data4)){
validate28.errors = [{instancePath:instancePath+"/cwd",schemaPath:"#/$defs/Name/pattern",keyword:"pattern",params:{pattern: "[\\s\\S]"},message:"must match pattern \""+"[\\s\\S]"+"\"",schema:"[\\s\\S]",parentSchema:schema22,data:data4}];
return false;
}
}
else {
validate28.errors = [{instancePath:instancePath+"/cwd",schemaPath:"#/$defs/Name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema22.type,parentSchema:schema22,data:data4}];
return false;
}
}
var valid0 = _errs10 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.stdio !== undefined){
let data5 = data.stdio;
const _errs13 = errors;
if((typeof data5 !== "string") && (!(Array.isArray(data5)))){
validate28.errors = [{instancePath:instancePath+"/stdio",schemaPath:"#/properties/stdio/type",keyword:"type",params:{type: schema44.properties.stdio.type},message:"must be string,array",schema:schema44.properties.stdio.type,parentSchema:schema44.properties.stdio,data:data5}];
return false;
}
if(errors === _errs13){
if(typeof data5 === "string"){
if(!pattern10.test(data5)){
validate28.errors = [{instancePath:instancePath+"/stdio",schemaPath:"#/properties/stdio/pattern",keyword:"pattern",params:{pattern: "^(inherit|ignore|pipe)$"},message:"must match pattern \""+"^(inherit|ignore|pipe)$"+"\"",schema:"^(inherit|ignore|pipe)$",parentSchema:schema44.properties.stdio,data:data5}];
return false;
}
}
if(errors === _errs13){
if(Array.isArray(data5)){
var valid3 = true;
const len1 = data5.length;
for(let i1=0; i1<len1; i1++){
let data6 = data5[i1];
const _errs15 = errors;
if((((typeof data6 !== "string") && (!(((typeof data6 == "number") && (!(data6 % 1) && !isNaN(data6))) && (isFinite(data6))))) && (!(data6 && typeof data6 == "object" && !Array.isArray(data6)))) && (data6 !== null)){
validate28.errors = [{instancePath:instancePath+"/stdio/" + i1,schemaPath:"#/properties/stdio/items/type",keyword:"type",params:{type: schema44.properties.stdio.items.type},message:"must be string,integer,object,null",schema:schema44.properties.stdio.items.type,parentSchema:schema44.properties.stdio.items,data:data6}];
return false;
}
if(errors === _errs15){
if((typeof data6 == "number") && (isFinite(data6))){
if(data6 < 0 || isNaN(data6)){
validate28.errors = [{instancePath:instancePath+"/stdio/" + i1,schemaPath:"#/properties/stdio/items/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema44.properties.stdio.items,data:data6}];
return false;
}
}
if(errors === _errs15){
if(typeof data6 === "string"){
if(!pattern10.test(data6)){
validate28.errors = [{instancePath:instancePath+"/stdio/" + i1,schemaPath:"#/properties/stdio/items/pattern",keyword:"pattern",params:{pattern: "^(inherit|ignore|pipe)$"},message:"must match pattern \""+"^(inherit|ignore|pipe)$"+"\"",schema:"^(inherit|ignore|pipe)$",parentSchema:schema44.properties.stdio.items,data:data6}];
return false;
}
}
}
}
var valid3 = _errs15 === errors;
if(!valid3){
break;
}
}
}
}
}
var valid0 = _errs13 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.preload !== undefined){
let data7 = data.preload;
const _errs17 = errors;
if(typeof data7 !== "boolean"){
validate28.errors = [{instancePath:instancePath+"/preload",schemaPath:"#/properties/preload/type",keyword:"type",params:{type: "boolean"},message:"must be boolean",schema:schema44.properties.preload.type,parentSchema:schema44.properties.preload,data:data7}];
return false;
}
var valid0 = _errs17 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.stacks !== undefined){
let data8 = data.stacks;
const _errs19 = errors;
if(typeof data8 !== "boolean"){
validate28.errors = [{instancePath:instancePath+"/stacks",schemaPath:"#/properties/stacks/type",keyword:"type",params:{type: "boolean"},message:"must be boolean",schema:schema44.properties.stacks.type,parentSchema:schema44.properties.stacks,data:data8}];
return false;
}
var valid0 = _errs19 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.delayMs !== undefined){
let data9 = data.delayMs;
const _errs21 = errors;
const _errs22 = errors;
if(errors === _errs22){
if((typeof data9 == "number") && (isFinite(data9))){
if(data9 > 2147483647 || isNaN(data9)){
validate28.errors = [{instancePath:instancePath+"/delayMs",schemaPath:"#/$defs/Milliseconds/maximum",keyword:"maximum",params:{comparison: "<=", limit: 2147483647},message:"must be <= 2147483647",schema:2147483647,parentSchema:schema29,data:data9}];
return false;
}
else {
if(data9 < 0 || isNaN(data9)){
validate28.errors = [{instancePath:instancePath+"/delayMs",schemaPath:"#/$defs/Milliseconds/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema29,data:data9}];
return false;
}
}
}
else {
validate28.errors = [{instancePath:instancePath+"/delayMs",schemaPath:"#/$defs/Milliseconds/type",keyword:"type",params:{type: "number"},message:"must be number",schema:schema29.type,parentSchema:schema29,data:data9}];
return false;
}
}
var valid0 = _errs21 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.durationMs !== undefined){
let data10 = data.durationMs;
const _errs24 = errors;
if(errors === _errs24){
if((typeof data10 == "number") && (isFinite(data10))){
if(data10 > 2147483647 || isNaN(data10)){
validate28.errors = [{instancePath:instancePath+"/durationMs",schemaPath:"#/properties/durationMs/maximum",keyword:"maximum",params:{comparison: "<=", limit: 2147483647},message:"must be <= 2147483647",schema:2147483647,parentSchema:schema44.properties.durationMs,data:data10}];
return false;
}
else {
if(data10 < 1 || isNaN(data10)){
validate28.errors = [{instancePath:instancePath+"/durationMs",schemaPath:"#/properties/durationMs/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1},message:"must be >= 1",schema:1,parentSchema:schema44.properties.durationMs,data:data10}];
return false;
}
}
}
else {
validate28.errors = [{instancePath:instancePath+"/durationMs",schemaPath:"#/properties/durationMs/type",keyword:"type",params:{type: "number"},message:"must be number",schema:schema44.properties.durationMs.type,parentSchema:schema44.properties.durationMs,data:data10}];
return false;
}
}
var valid0 = _errs24 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.listen !== undefined){
let data11 = data.listen;
const _errs26 = errors;
const _errs27 = errors;
if(errors === _errs27){
if(typeof data11 === "string"){
if(!pattern1.test(data11)){
validate28.errors = [{instancePath:instancePath+"/listen",schemaPath:"#/$defs/Name/pattern",keyword:"pattern",params:{pattern: "[\\s\\S]"},message:"must match pattern \""+"[\\s\\S]"+"\"",schema:"[\\s\\S]",parentSchema:schema22,data:data11}];
return false;
}
}
else {
validate28.errors = [{instancePath:instancePath+"/listen",schemaPath:"#/$defs/Name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema22.type,parentSchema:schema22,data:data11}];
return false;
}
}
var valid0 = _errs26 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.families !== undefined){
const _errs29 = errors;
if(!(validate29(data.families, {instancePath:instancePath+"/families",parentData:data,parentDataProperty:"families",rootData}))){
vErrors = vErrors === null ? validate29.errors : vErrors.concat(validate29.errors);
errors = vErrors.length;
}
var valid0 = _errs29 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.filter !== undefined){
const _errs30 = errors;
if(!(validate31(data.filter, {instancePath:instancePath+"/filter",parentData:data,parentDataProperty:"filter",rootData}))){
vErrors = vErrors === null ? validate31.errors : vErrors.concat(validate31.errors);
errors = vErrors.length;
}
var valid0 = _errs30 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.counterSets !== undefined){
const _errs31 = errors;
if(!(validate33(data.counterSets, {instancePath:instancePath+"/counterSets",parentData:data,parentDataProperty:"counterSets",rootData}))){
vErrors = vErrors === null ? validate33.errors : vErrors.concat(validate33.errors);
errors = vErrors.length;
}
var valid0 = _errs31 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.counterMode !== undefined){
let data15 = data.counterMode;
const _errs32 = errors;
if(!((data15 === "dispatch") || (data15 === "interval"))){
validate28.errors = [{instancePath:instancePath+"/counterMode",schemaPath:"#/$defs/ProfilingOptions/properties/counterMode/enum",keyword:"enum",params:{allowedValues: schema58.enum},message:"must be equal to one of the allowed values",schema:schema58.enum,parentSchema:schema58,data:data15}];
return false;
}
var valid0 = _errs32 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.traceKernel !== undefined){
let data16 = data.traceKernel;
const _errs34 = errors;
const _errs35 = errors;
if(errors === _errs35){
if(typeof data16 === "string"){
if(!pattern1.test(data16)){
validate28.errors = [{instancePath:instancePath+"/traceKernel",schemaPath:"#/$defs/ProfilingOptions/properties/traceKernel/pattern",keyword:"pattern",params:{pattern: "[\\s\\S]"},message:"must match pattern \""+"[\\s\\S]"+"\"",schema:"[\\s\\S]",parentSchema:schema22,data:data16}];
return false;
}
}
else {
validate28.errors = [{instancePath:instancePath+"/traceKernel",schemaPath:"#/$defs/ProfilingOptions/properties/traceKernel/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema22.type,parentSchema:schema22,data:data16}];
return false;
}
}
var valid0 = _errs34 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.flushIntervalMs !== undefined){
let data17 = data.flushIntervalMs;
const _errs37 = errors;
const _errs38 = errors;
if(errors === _errs38){
if((typeof data17 == "number") && (isFinite(data17))){
if(data17 > 2147483647 || isNaN(data17)){
validate28.errors = [{instancePath:instancePath+"/flushIntervalMs",schemaPath:"#/$defs/ProfilingOptions/properties/flushIntervalMs/maximum",keyword:"maximum",params:{comparison: "<=", limit: 2147483647},message:"must be <= 2147483647",schema:2147483647,parentSchema:schema29,data:data17}];
return false;
}
else {
if(data17 < 0 || isNaN(data17)){
validate28.errors = [{instancePath:instancePath+"/flushIntervalMs",schemaPath:"#/$defs/ProfilingOptions/properties/flushIntervalMs/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema29,data:data17}];
return false;
}
}
}
else {
validate28.errors = [{instancePath:instancePath+"/flushIntervalMs",schemaPath:"#/$defs/ProfilingOptions/properties/flushIntervalMs/type",keyword:"type",params:{type: "number"},message:"must be number",schema:schema29.type,parentSchema:schema29,data:data17}];
return false;
}
}
var valid0 = _errs37 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.metricsIntervalMs !== undefined){
let data18 = data.metricsIntervalMs;
const _errs40 = errors;
const _errs41 = errors;
if(errors === _errs41){
if((typeof data18 == "number") && (isFinite(data18))){
if(data18 > 2147483647 || isNaN(data18)){
validate28.errors = [{instancePath:instancePath+"/metricsIntervalMs",schemaPath:"#/$defs/ProfilingOptions/properties/metricsIntervalMs/maximum",keyword:"maximum",params:{comparison: "<=", limit: 2147483647},message:"must be <= 2147483647",schema:2147483647,parentSchema:schema61,data:data18}];
return false;
}
else {
if(data18 < 1 || isNaN(data18)){
validate28.errors = [{instancePath:instancePath+"/metricsIntervalMs",schemaPath:"#/$defs/ProfilingOptions/properties/metricsIntervalMs/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1},message:"must be >= 1",schema:1,parentSchema:schema61,data:data18}];
return false;
}
}
}
else {
validate28.errors = [{instancePath:instancePath+"/metricsIntervalMs",schemaPath:"#/$defs/ProfilingOptions/properties/metricsIntervalMs/type",keyword:"type",params:{type: "number"},message:"must be number",schema:schema61.type,parentSchema:schema61,data:data18}];
return false;
}
}
var valid0 = _errs40 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.maxBufferBytes !== undefined){
let data19 = data.maxBufferBytes;
const _errs43 = errors;
const _errs44 = errors;
if(!(((typeof data19 == "number") && (!(data19 % 1) && !isNaN(data19))) && (isFinite(data19)))){
validate28.errors = [{instancePath:instancePath+"/maxBufferBytes",schemaPath:"#/$defs/ProfilingOptions/properties/maxBufferBytes/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema62.type,parentSchema:schema62,data:data19}];
return false;
}
if(errors === _errs44){
if((typeof data19 == "number") && (isFinite(data19))){
if(data19 > 9007199254740991 || isNaN(data19)){
validate28.errors = [{instancePath:instancePath+"/maxBufferBytes",schemaPath:"#/$defs/ProfilingOptions/properties/maxBufferBytes/maximum",keyword:"maximum",params:{comparison: "<=", limit: 9007199254740991},message:"must be <= 9007199254740991",schema:9007199254740991,parentSchema:schema62,data:data19}];
return false;
}
else {
if(data19 < 65536 || isNaN(data19)){
validate28.errors = [{instancePath:instancePath+"/maxBufferBytes",schemaPath:"#/$defs/ProfilingOptions/properties/maxBufferBytes/minimum",keyword:"minimum",params:{comparison: ">=", limit: 65536},message:"must be >= 65536",schema:65536,parentSchema:schema62,data:data19}];
return false;
}
}
}
}
var valid0 = _errs43 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.ringCapacity !== undefined){
let data20 = data.ringCapacity;
const _errs46 = errors;
const _errs47 = errors;
if(!(((typeof data20 == "number") && (!(data20 % 1) && !isNaN(data20))) && (isFinite(data20)))){
validate28.errors = [{instancePath:instancePath+"/ringCapacity",schemaPath:"#/$defs/ProfilingOptions/properties/ringCapacity/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema42.type,parentSchema:schema42,data:data20}];
return false;
}
if(errors === _errs47){
if((typeof data20 == "number") && (isFinite(data20))){
if(data20 > 4194304 || isNaN(data20)){
validate28.errors = [{instancePath:instancePath+"/ringCapacity",schemaPath:"#/$defs/ProfilingOptions/properties/ringCapacity/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4194304},message:"must be <= 4194304",schema:4194304,parentSchema:schema42,data:data20}];
return false;
}
else {
if(data20 < 1 || isNaN(data20)){
validate28.errors = [{instancePath:instancePath+"/ringCapacity",schemaPath:"#/$defs/ProfilingOptions/properties/ringCapacity/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1},message:"must be >= 1",schema:1,parentSchema:schema42,data:data20}];
return false;
}
}
}
}
var valid0 = _errs46 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.sinkTimeoutMs !== undefined){
let data21 = data.sinkTimeoutMs;
const _errs49 = errors;
const _errs50 = errors;
if(errors === _errs50){
if((typeof data21 == "number") && (isFinite(data21))){
if(data21 > 2147483647 || isNaN(data21)){
validate28.errors = [{instancePath:instancePath+"/sinkTimeoutMs",schemaPath:"#/$defs/ProfilingOptions/properties/sinkTimeoutMs/maximum",keyword:"maximum",params:{comparison: "<=", limit: 2147483647},message:"must be <= 2147483647",schema:2147483647,parentSchema:schema29,data:data21}];
return false;
}
else {
if(data21 < 0 || isNaN(data21)){
validate28.errors = [{instancePath:instancePath+"/sinkTimeoutMs",schemaPath:"#/$defs/ProfilingOptions/properties/sinkTimeoutMs/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema29,data:data21}];
return false;
}
}
}
else {
validate28.errors = [{instancePath:instancePath+"/sinkTimeoutMs",schemaPath:"#/$defs/ProfilingOptions/properties/sinkTimeoutMs/type",keyword:"type",params:{type: "number"},message:"must be number",schema:schema29.type,parentSchema:schema29,data:data21}];
return false;
}
}
var valid0 = _errs49 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.attributes !== undefined){
let data22 = data.attributes;
const _errs52 = errors;
const _errs53 = errors;
if(errors === _errs53){
if(data22 && typeof data22 == "object" && !Array.isArray(data22)){
for(const key1 in data22){
let data23 = data22[key1];
const _errs56 = errors;
if(((typeof data23 !== "string") && (!((typeof data23 == "number") && (isFinite(data23))))) && (typeof data23 !== "boolean")){
validate28.errors = [{instancePath:instancePath+"/attributes/" + key1.replace(/~/g, "~0").replace(/\//g, "~1"),schemaPath:"#/$defs/ProfilingOptions/properties/attributes/additionalProperties/type",keyword:"type",params:{type: schema65.additionalProperties.type},message:"must be string,number,boolean",schema:schema65.additionalProperties.type,parentSchema:schema65.additionalProperties,data:data23}];
return false;
}
var valid14 = _errs56 === errors;
if(!valid14){
break;
}
}
}
else {
validate28.errors = [{instancePath:instancePath+"/attributes",schemaPath:"#/$defs/ProfilingOptions/properties/attributes/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema65.type,parentSchema:schema65,data:data22}];
return false;
}
}
var valid0 = _errs52 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
else {
validate28.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema44.type,parentSchema:schema44,data}];
return false;
}
}
validate28.errors = vErrors;
return errors === 0;
}

export const validateChildEnvOptions = validate35;
const schema66 = {"type":"object","additionalProperties":false,"properties":{"roctx":{"type":"boolean"}}};

function validate35(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(key0 === "roctx")){
validate35.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema66,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.roctx !== undefined){
let data0 = data.roctx;
if(typeof data0 !== "boolean"){
validate35.errors = [{instancePath:instancePath+"/roctx",schemaPath:"#/properties/roctx/type",keyword:"type",params:{type: "boolean"},message:"must be boolean",schema:schema66.properties.roctx.type,parentSchema:schema66.properties.roctx,data:data0}];
return false;
}
}
}
}
else {
validate35.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema66.type,parentSchema:schema66,data}];
return false;
}
}
validate35.errors = vErrors;
return errors === 0;
}

export const validateControlOptions = validate36;
const schema67 = {"type":"object","additionalProperties":false,"properties":{"socket":{"type":"string"},"timeoutMs":{"$ref":"#/$defs/Milliseconds"}}};

function validate36(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!((key0 === "socket") || (key0 === "timeoutMs"))){
validate36.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema67,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.socket !== undefined){
let data0 = data.socket;
const _errs2 = errors;
if(typeof data0 !== "string"){
validate36.errors = [{instancePath:instancePath+"/socket",schemaPath:"#/properties/socket/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema67.properties.socket.type,parentSchema:schema67.properties.socket,data:data0}];
return false;
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.timeoutMs !== undefined){
let data1 = data.timeoutMs;
const _errs4 = errors;
const _errs5 = errors;
if(errors === _errs5){
if((typeof data1 == "number") && (isFinite(data1))){
if(data1 > 2147483647 || isNaN(data1)){
validate36.errors = [{instancePath:instancePath+"/timeoutMs",schemaPath:"#/$defs/Milliseconds/maximum",keyword:"maximum",params:{comparison: "<=", limit: 2147483647},message:"must be <= 2147483647",schema:2147483647,parentSchema:schema29,data:data1}];
return false;
}
else {
if(data1 < 0 || isNaN(data1)){
validate36.errors = [{instancePath:instancePath+"/timeoutMs",schemaPath:"#/$defs/Milliseconds/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema29,data:data1}];
return false;
}
}
}
else {
validate36.errors = [{instancePath:instancePath+"/timeoutMs",schemaPath:"#/$defs/Milliseconds/type",keyword:"type",params:{type: "number"},message:"must be number",schema:schema29.type,parentSchema:schema29,data:data1}];
return false;
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
}
}
}
else {
validate36.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema67.type,parentSchema:schema67,data}];
return false;
}
}
validate36.errors = vErrors;
return errors === 0;
}

export const validateOpenTelemetryOptions = validate37;
const schema69 = {"type":"object","additionalProperties":false,"properties":{"step":{"type":"string"}}};

function validate37(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(key0 === "step")){
validate37.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema69,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.step !== undefined){
let data0 = data.step;
if(typeof data0 !== "string"){
validate37.errors = [{instancePath:instancePath+"/step",schemaPath:"#/properties/step/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema69.properties.step.type,parentSchema:schema69.properties.step,data:data0}];
return false;
}
}
}
}
else {
validate37.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema69.type,parentSchema:schema69,data}];
return false;
}
}
validate37.errors = vErrors;
return errors === 0;
}

export const validateEndOptions = validate38;
const schema70 = {"type":"object","additionalProperties":false,"properties":{"timeoutMs":{"$ref":"#/$defs/Milliseconds"}}};

function validate38(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(key0 === "timeoutMs")){
validate38.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema70,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.timeoutMs !== undefined){
let data0 = data.timeoutMs;
const _errs3 = errors;
if(errors === _errs3){
if((typeof data0 == "number") && (isFinite(data0))){
if(data0 > 2147483647 || isNaN(data0)){
validate38.errors = [{instancePath:instancePath+"/timeoutMs",schemaPath:"#/$defs/Milliseconds/maximum",keyword:"maximum",params:{comparison: "<=", limit: 2147483647},message:"must be <= 2147483647",schema:2147483647,parentSchema:schema29,data:data0}];
return false;
}
else {
if(data0 < 0 || isNaN(data0)){
validate38.errors = [{instancePath:instancePath+"/timeoutMs",schemaPath:"#/$defs/Milliseconds/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema29,data:data0}];
return false;
}
}
}
else {
validate38.errors = [{instancePath:instancePath+"/timeoutMs",schemaPath:"#/$defs/Milliseconds/type",keyword:"type",params:{type: "number"},message:"must be number",schema:schema29.type,parentSchema:schema29,data:data0}];
return false;
}
}
}
}
}
else {
validate38.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema70.type,parentSchema:schema70,data}];
return false;
}
}
validate38.errors = vErrors;
return errors === 0;
}

export const validateRecorderOptions = validate39;
const schema72 = {"type":"object","additionalProperties":false,"properties":{"device":{"type":["integer","null"],"minimum":0,"maximum":4294967294},"queue":{"$ref":"#/$defs/Ordinal"},"affinity":{"$ref":"#/$defs/Uint64"}}};

function validate39(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(((key0 === "device") || (key0 === "queue")) || (key0 === "affinity"))){
validate39.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema72,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.device !== undefined){
let data0 = data.device;
const _errs2 = errors;
if((!(((typeof data0 == "number") && (!(data0 % 1) && !isNaN(data0))) && (isFinite(data0)))) && (data0 !== null)){
validate39.errors = [{instancePath:instancePath+"/device",schemaPath:"#/properties/device/type",keyword:"type",params:{type: schema72.properties.device.type},message:"must be integer,null",schema:schema72.properties.device.type,parentSchema:schema72.properties.device,data:data0}];
return false;
}
if(errors === _errs2){
if((typeof data0 == "number") && (isFinite(data0))){
if(data0 > 4294967294 || isNaN(data0)){
validate39.errors = [{instancePath:instancePath+"/device",schemaPath:"#/properties/device/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967294},message:"must be <= 4294967294",schema:4294967294,parentSchema:schema72.properties.device,data:data0}];
return false;
}
else {
if(data0 < 0 || isNaN(data0)){
validate39.errors = [{instancePath:instancePath+"/device",schemaPath:"#/properties/device/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema72.properties.device,data:data0}];
return false;
}
}
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.queue !== undefined){
let data1 = data.queue;
const _errs4 = errors;
const _errs5 = errors;
if(!(((typeof data1 == "number") && (!(data1 % 1) && !isNaN(data1))) && (isFinite(data1)))){
validate39.errors = [{instancePath:instancePath+"/queue",schemaPath:"#/$defs/Ordinal/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema36.type,parentSchema:schema36,data:data1}];
return false;
}
if(errors === _errs5){
if((typeof data1 == "number") && (isFinite(data1))){
if(data1 > 4294967294 || isNaN(data1)){
validate39.errors = [{instancePath:instancePath+"/queue",schemaPath:"#/$defs/Ordinal/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967294},message:"must be <= 4294967294",schema:4294967294,parentSchema:schema36,data:data1}];
return false;
}
else {
if(data1 < 0 || isNaN(data1)){
validate39.errors = [{instancePath:instancePath+"/queue",schemaPath:"#/$defs/Ordinal/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema36,data:data1}];
return false;
}
}
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.affinity !== undefined){
const _errs7 = errors;
var valid0 = _errs7 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
else {
validate39.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema72.type,parentSchema:schema72,data}];
return false;
}
}
validate39.errors = vErrors;
return errors === 0;
}

export const validatePhysicalDeviceOptions = validate40;
const schema75 = {"type":"object","additionalProperties":false,"properties":{"name":{"$ref":"#/$defs/Name"},"uuid":{"type":"string","pattern":"^[0-9a-fA-F]{32}$","description":"32 hex digits"},"pciAddress":{"type":"string","pattern":"^[0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2}\\.[0-7]$","description":"an address such as 0000:c3:00.0"},"tickFrequencyHz":{"type":"integer","minimum":1,"maximum":9007199254740991}},"required":["name"]};
const pattern17 = new RegExp("^[0-9a-fA-F]{32}$", "u");
const pattern18 = new RegExp("^[0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2}\\.[0-7]$", "u");

function validate40(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if((data.name === undefined) && (missing0 = "name")){
validate40.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0},message:"must have required property '"+missing0+"'",schema:schema75.required,parentSchema:schema75,data}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!((((key0 === "name") || (key0 === "uuid")) || (key0 === "pciAddress")) || (key0 === "tickFrequencyHz"))){
validate40.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema75,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.name !== undefined){
let data0 = data.name;
const _errs2 = errors;
const _errs3 = errors;
if(errors === _errs3){
if(typeof data0 === "string"){
if(!pattern1.test(data0)){
validate40.errors = [{instancePath:instancePath+"/name",schemaPath:"#/$defs/Name/pattern",keyword:"pattern",params:{pattern: "[\\s\\S]"},message:"must match pattern \""+"[\\s\\S]"+"\"",schema:"[\\s\\S]",parentSchema:schema22,data:data0}];
return false;
}
}
else {
validate40.errors = [{instancePath:instancePath+"/name",schemaPath:"#/$defs/Name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema22.type,parentSchema:schema22,data:data0}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.uuid !== undefined){
let data1 = data.uuid;
const _errs5 = errors;
if(errors === _errs5){
if(typeof data1 === "string"){
if(!pattern17.test(data1)){
validate40.errors = [{instancePath:instancePath+"/uuid",schemaPath:"#/properties/uuid/pattern",keyword:"pattern",params:{pattern: "^[0-9a-fA-F]{32}$"},message:"must match pattern \""+"^[0-9a-fA-F]{32}$"+"\"",schema:"^[0-9a-fA-F]{32}$",parentSchema:schema75.properties.uuid,data:data1}];
return false;
}
}
else {
validate40.errors = [{instancePath:instancePath+"/uuid",schemaPath:"#/properties/uuid/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema75.properties.uuid.type,parentSchema:schema75.properties.uuid,data:data1}];
return false;
}
}
var valid0 = _errs5 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.pciAddress !== undefined){
let data2 = data.pciAddress;
const _errs7 = errors;
if(errors === _errs7){
if(typeof data2 === "string"){
if(!pattern18.test(data2)){
validate40.errors = [{instancePath:instancePath+"/pciAddress",schemaPath:"#/properties/pciAddress/pattern",keyword:"pattern",params:{pattern: "^[0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2}\\.[0-7]$"},message:"must match pattern \""+"^[0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2}\\.[0-7]$"+"\"",schema:"^[0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2}\\.[0-7]$",parentSchema:schema75.properties.pciAddress,data:data2}];
return false;
}
}
else {
validate40.errors = [{instancePath:instancePath+"/pciAddress",schemaPath:"#/properties/pciAddress/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema75.properties.pciAddress.type,parentSchema:schema75.properties.pciAddress,data:data2}];
return false;
}
}
var valid0 = _errs7 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.tickFrequencyHz !== undefined){
let data3 = data.tickFrequencyHz;
const _errs9 = errors;
if(!(((typeof data3 == "number") && (!(data3 % 1) && !isNaN(data3))) && (isFinite(data3)))){
validate40.errors = [{instancePath:instancePath+"/tickFrequencyHz",schemaPath:"#/properties/tickFrequencyHz/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema75.properties.tickFrequencyHz.type,parentSchema:schema75.properties.tickFrequencyHz,data:data3}];
return false;
}
if(errors === _errs9){
if((typeof data3 == "number") && (isFinite(data3))){
if(data3 > 9007199254740991 || isNaN(data3)){
validate40.errors = [{instancePath:instancePath+"/tickFrequencyHz",schemaPath:"#/properties/tickFrequencyHz/maximum",keyword:"maximum",params:{comparison: "<=", limit: 9007199254740991},message:"must be <= 9007199254740991",schema:9007199254740991,parentSchema:schema75.properties.tickFrequencyHz,data:data3}];
return false;
}
else {
if(data3 < 1 || isNaN(data3)){
validate40.errors = [{instancePath:instancePath+"/tickFrequencyHz",schemaPath:"#/properties/tickFrequencyHz/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1},message:"must be >= 1",schema:1,parentSchema:schema75.properties.tickFrequencyHz,data:data3}];
return false;
}
}
}
}
var valid0 = _errs9 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
}
else {
validate40.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema75.type,parentSchema:schema75,data}];
return false;
}
}
validate40.errors = vErrors;
return errors === 0;
}

export const validateExecutableOptions = validate41;
const schema77 = {"type":"object","additionalProperties":false,"properties":{"name":{"type":"string"},"functions":{"type":"array","items":{"type":["string","object"],"additionalProperties":false,"required":["name"],"properties":{"name":{"type":"string"},"workgroupSize":{"$ref":"#/$defs/Triple"},"constantCount":{"$ref":"#/$defs/Uint32"},"bindingCount":{"$ref":"#/$defs/Uint32"},"parameterCount":{"$ref":"#/$defs/Uint32"}}}},"codeObject":{"description":"A Uint8Array."},"loads":{"type":"array","items":{"type":"object","additionalProperties":false,"properties":{"device":{"$ref":"#/$defs/Ordinal"},"loadDelta":{"description":"A signed 64-bit integer."},"loadSize":{"$ref":"#/$defs/Uint64"}},"required":["device"]}}},"required":["functions"]};

function validate41(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if((data.functions === undefined) && (missing0 = "functions")){
validate41.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0},message:"must have required property '"+missing0+"'",schema:schema77.required,parentSchema:schema77,data}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!((((key0 === "name") || (key0 === "functions")) || (key0 === "codeObject")) || (key0 === "loads"))){
validate41.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema77,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.name !== undefined){
let data0 = data.name;
const _errs2 = errors;
if(typeof data0 !== "string"){
validate41.errors = [{instancePath:instancePath+"/name",schemaPath:"#/properties/name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema77.properties.name.type,parentSchema:schema77.properties.name,data:data0}];
return false;
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.functions !== undefined){
let data1 = data.functions;
const _errs4 = errors;
if(errors === _errs4){
if(Array.isArray(data1)){
var valid1 = true;
const len0 = data1.length;
for(let i0=0; i0<len0; i0++){
let data2 = data1[i0];
const _errs6 = errors;
if((typeof data2 !== "string") && (!(data2 && typeof data2 == "object" && !Array.isArray(data2)))){
validate41.errors = [{instancePath:instancePath+"/functions/" + i0,schemaPath:"#/properties/functions/items/type",keyword:"type",params:{type: schema77.properties.functions.items.type},message:"must be string,object",schema:schema77.properties.functions.items.type,parentSchema:schema77.properties.functions.items,data:data2}];
return false;
}
if(errors === _errs6){
if(data2 && typeof data2 == "object" && !Array.isArray(data2)){
let missing1;
if((data2.name === undefined) && (missing1 = "name")){
validate41.errors = [{instancePath:instancePath+"/functions/" + i0,schemaPath:"#/properties/functions/items/required",keyword:"required",params:{missingProperty: missing1},message:"must have required property '"+missing1+"'",schema:schema77.properties.functions.items.required,parentSchema:schema77.properties.functions.items,data:data2}];
return false;
}
else {
const _errs8 = errors;
for(const key1 in data2){
if(!(((((key1 === "name") || (key1 === "workgroupSize")) || (key1 === "constantCount")) || (key1 === "bindingCount")) || (key1 === "parameterCount"))){
validate41.errors = [{instancePath:instancePath+"/functions/" + i0,schemaPath:"#/properties/functions/items/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key1},message:"must NOT have additional properties",schema:false,parentSchema:schema77.properties.functions.items,data:data2}];
return false;
break;
}
}
if(_errs8 === errors){
if(data2.name !== undefined){
let data3 = data2.name;
const _errs9 = errors;
if(typeof data3 !== "string"){
validate41.errors = [{instancePath:instancePath+"/functions/" + i0+"/name",schemaPath:"#/properties/functions/items/properties/name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema77.properties.functions.items.properties.name.type,parentSchema:schema77.properties.functions.items.properties.name,data:data3}];
return false;
}
var valid2 = _errs9 === errors;
}
else {
var valid2 = true;
}
if(valid2){
if(data2.workgroupSize !== undefined){
const _errs11 = errors;
if(!(validate13(data2.workgroupSize, {instancePath:instancePath+"/functions/" + i0+"/workgroupSize",parentData:data2,parentDataProperty:"workgroupSize",rootData}))){
vErrors = vErrors === null ? validate13.errors : vErrors.concat(validate13.errors);
errors = vErrors.length;
}
var valid2 = _errs11 === errors;
}
else {
var valid2 = true;
}
if(valid2){
if(data2.constantCount !== undefined){
let data5 = data2.constantCount;
const _errs12 = errors;
const _errs13 = errors;
if(!(((typeof data5 == "number") && (!(data5 % 1) && !isNaN(data5))) && (isFinite(data5)))){
validate41.errors = [{instancePath:instancePath+"/functions/" + i0+"/constantCount",schemaPath:"#/$defs/Uint32/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema15.type,parentSchema:schema15,data:data5}];
return false;
}
if(errors === _errs13){
if((typeof data5 == "number") && (isFinite(data5))){
if(data5 > 4294967295 || isNaN(data5)){
validate41.errors = [{instancePath:instancePath+"/functions/" + i0+"/constantCount",schemaPath:"#/$defs/Uint32/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967295},message:"must be <= 4294967295",schema:4294967295,parentSchema:schema15,data:data5}];
return false;
}
else {
if(data5 < 0 || isNaN(data5)){
validate41.errors = [{instancePath:instancePath+"/functions/" + i0+"/constantCount",schemaPath:"#/$defs/Uint32/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema15,data:data5}];
return false;
}
}
}
}
var valid2 = _errs12 === errors;
}
else {
var valid2 = true;
}
if(valid2){
if(data2.bindingCount !== undefined){
let data6 = data2.bindingCount;
const _errs15 = errors;
const _errs16 = errors;
if(!(((typeof data6 == "number") && (!(data6 % 1) && !isNaN(data6))) && (isFinite(data6)))){
validate41.errors = [{instancePath:instancePath+"/functions/" + i0+"/bindingCount",schemaPath:"#/$defs/Uint32/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema15.type,parentSchema:schema15,data:data6}];
return false;
}
if(errors === _errs16){
if((typeof data6 == "number") && (isFinite(data6))){
if(data6 > 4294967295 || isNaN(data6)){
validate41.errors = [{instancePath:instancePath+"/functions/" + i0+"/bindingCount",schemaPath:"#/$defs/Uint32/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967295},message:"must be <= 4294967295",schema:4294967295,parentSchema:schema15,data:data6}];
return false;
}
else {
if(data6 < 0 || isNaN(data6)){
validate41.errors = [{instancePath:instancePath+"/functions/" + i0+"/bindingCount",schemaPath:"#/$defs/Uint32/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema15,data:data6}];
return false;
}
}
}
}
var valid2 = _errs15 === errors;
}
else {
var valid2 = true;
}
if(valid2){
if(data2.parameterCount !== undefined){
let data7 = data2.parameterCount;
const _errs18 = errors;
const _errs19 = errors;
if(!(((typeof data7 == "number") && (!(data7 % 1) && !isNaN(data7))) && (isFinite(data7)))){
validate41.errors = [{instancePath:instancePath+"/functions/" + i0+"/parameterCount",schemaPath:"#/$defs/Uint32/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema15.type,parentSchema:schema15,data:data7}];
return false;
}
if(errors === _errs19){
if((typeof data7 == "number") && (isFinite(data7))){
if(data7 > 4294967295 || isNaN(data7)){
validate41.errors = [{instancePath:instancePath+"/functions/" + i0+"/parameterCount",schemaPath:"#/$defs/Uint32/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967295},message:"must be <= 4294967295",schema:4294967295,parentSchema:schema15,data:data7}];
return false;
}
else {
if(data7 < 0 || isNaN(data7)){
validate41.errors = [{instancePath:instancePath+"/functions/" + i0+"/parameterCount",schemaPath:"#/$defs/Uint32/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema15,data:data7}];
return false;
}
}
}
}
var valid2 = _errs18 === errors;
}
else {
var valid2 = true;
}
}
}
}
}
}
}
}
}
var valid1 = _errs6 === errors;
if(!valid1){
break;
}
}
}
else {
validate41.errors = [{instancePath:instancePath+"/functions",schemaPath:"#/properties/functions/type",keyword:"type",params:{type: "array"},message:"must be array",schema:schema77.properties.functions.type,parentSchema:schema77.properties.functions,data:data1}];
return false;
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.loads !== undefined){
let data8 = data.loads;
const _errs21 = errors;
if(errors === _errs21){
if(Array.isArray(data8)){
var valid6 = true;
const len1 = data8.length;
for(let i1=0; i1<len1; i1++){
let data9 = data8[i1];
const _errs23 = errors;
if(errors === _errs23){
if(data9 && typeof data9 == "object" && !Array.isArray(data9)){
let missing2;
if((data9.device === undefined) && (missing2 = "device")){
validate41.errors = [{instancePath:instancePath+"/loads/" + i1,schemaPath:"#/properties/loads/items/required",keyword:"required",params:{missingProperty: missing2},message:"must have required property '"+missing2+"'",schema:schema77.properties.loads.items.required,parentSchema:schema77.properties.loads.items,data:data9}];
return false;
}
else {
const _errs25 = errors;
for(const key2 in data9){
if(!(((key2 === "device") || (key2 === "loadDelta")) || (key2 === "loadSize"))){
validate41.errors = [{instancePath:instancePath+"/loads/" + i1,schemaPath:"#/properties/loads/items/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key2},message:"must NOT have additional properties",schema:false,parentSchema:schema77.properties.loads.items,data:data9}];
return false;
break;
}
}
if(_errs25 === errors){
if(data9.device !== undefined){
let data10 = data9.device;
const _errs26 = errors;
const _errs27 = errors;
if(!(((typeof data10 == "number") && (!(data10 % 1) && !isNaN(data10))) && (isFinite(data10)))){
validate41.errors = [{instancePath:instancePath+"/loads/" + i1+"/device",schemaPath:"#/$defs/Ordinal/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema36.type,parentSchema:schema36,data:data10}];
return false;
}
if(errors === _errs27){
if((typeof data10 == "number") && (isFinite(data10))){
if(data10 > 4294967294 || isNaN(data10)){
validate41.errors = [{instancePath:instancePath+"/loads/" + i1+"/device",schemaPath:"#/$defs/Ordinal/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967294},message:"must be <= 4294967294",schema:4294967294,parentSchema:schema36,data:data10}];
return false;
}
else {
if(data10 < 0 || isNaN(data10)){
validate41.errors = [{instancePath:instancePath+"/loads/" + i1+"/device",schemaPath:"#/$defs/Ordinal/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema36,data:data10}];
return false;
}
}
}
}
var valid7 = _errs26 === errors;
}
else {
var valid7 = true;
}
if(valid7){
if(data9.loadSize !== undefined){
const _errs29 = errors;
var valid7 = _errs29 === errors;
}
else {
var valid7 = true;
}
}
}
}
}
else {
validate41.errors = [{instancePath:instancePath+"/loads/" + i1,schemaPath:"#/properties/loads/items/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema77.properties.loads.items.type,parentSchema:schema77.properties.loads.items,data:data9}];
return false;
}
}
var valid6 = _errs23 === errors;
if(!valid6){
break;
}
}
}
else {
validate41.errors = [{instancePath:instancePath+"/loads",schemaPath:"#/properties/loads/type",keyword:"type",params:{type: "array"},message:"must be array",schema:schema77.properties.loads.type,parentSchema:schema77.properties.loads,data:data8}];
return false;
}
}
var valid0 = _errs21 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
else {
validate41.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema77.type,parentSchema:schema77,data}];
return false;
}
}
validate41.errors = vErrors;
return errors === 0;
}

export const validateCommandBufferOptions = validate43;
const schema83 = {"type":"object","additionalProperties":false,"properties":{"affinity":{"$ref":"#/$defs/Uint64"},"mode":{"$ref":"#/$defs/Uint64"},"categories":{"$ref":"#/$defs/Uint64"},"operations":{"type":"array","items":{"type":"object","additionalProperties":false,"properties":{"type":{"$ref":"halprof-records#/$defs/CommandOperationType"},"function":{"type":"object"},"flags":{"$ref":"#/$defs/Uint32"},"bindingCount":{"$ref":"#/$defs/Uint32"},"workgroupCount":{"$ref":"#/$defs/Triple"},"workgroupSize":{"$ref":"#/$defs/Triple"},"sourceOffset":{"$ref":"#/$defs/Uint64"},"targetOffset":{"$ref":"#/$defs/Uint64"},"length":{"$ref":"#/$defs/Uint64"}},"required":["type"]}}}};
const schema87 = {"enum":["barrier","dispatch","fill","copy","update","profile-marker","branch","cond-branch","return"]};

function validate43(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!((((key0 === "affinity") || (key0 === "mode")) || (key0 === "categories")) || (key0 === "operations"))){
validate43.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema83,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.affinity !== undefined){
const _errs2 = errors;
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.mode !== undefined){
const _errs3 = errors;
var valid0 = _errs3 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.categories !== undefined){
const _errs4 = errors;
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.operations !== undefined){
let data3 = data.operations;
const _errs5 = errors;
if(errors === _errs5){
if(Array.isArray(data3)){
var valid4 = true;
const len0 = data3.length;
for(let i0=0; i0<len0; i0++){
let data4 = data3[i0];
const _errs7 = errors;
if(errors === _errs7){
if(data4 && typeof data4 == "object" && !Array.isArray(data4)){
let missing0;
if((data4.type === undefined) && (missing0 = "type")){
validate43.errors = [{instancePath:instancePath+"/operations/" + i0,schemaPath:"#/properties/operations/items/required",keyword:"required",params:{missingProperty: missing0},message:"must have required property '"+missing0+"'",schema:schema83.properties.operations.items.required,parentSchema:schema83.properties.operations.items,data:data4}];
return false;
}
else {
const _errs9 = errors;
for(const key1 in data4){
if(!(func2.call(schema83.properties.operations.items.properties, key1))){
validate43.errors = [{instancePath:instancePath+"/operations/" + i0,schemaPath:"#/properties/operations/items/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key1},message:"must NOT have additional properties",schema:false,parentSchema:schema83.properties.operations.items,data:data4}];
return false;
break;
}
}
if(_errs9 === errors){
if(data4.type !== undefined){
let data5 = data4.type;
const _errs10 = errors;
if(!(((((((((data5 === "barrier") || (data5 === "dispatch")) || (data5 === "fill")) || (data5 === "copy")) || (data5 === "update")) || (data5 === "profile-marker")) || (data5 === "branch")) || (data5 === "cond-branch")) || (data5 === "return"))){
validate43.errors = [{instancePath:instancePath+"/operations/" + i0+"/type",schemaPath:"halprof-records#/$defs/CommandOperationType/enum",keyword:"enum",params:{allowedValues: schema87.enum},message:"must be equal to one of the allowed values",schema:schema87.enum,parentSchema:schema87,data:data5}];
return false;
}
var valid5 = _errs10 === errors;
}
else {
var valid5 = true;
}
if(valid5){
if(data4.function !== undefined){
let data6 = data4.function;
const _errs12 = errors;
if(!(data6 && typeof data6 == "object" && !Array.isArray(data6))){
validate43.errors = [{instancePath:instancePath+"/operations/" + i0+"/function",schemaPath:"#/properties/operations/items/properties/function/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema83.properties.operations.items.properties.function.type,parentSchema:schema83.properties.operations.items.properties.function,data:data6}];
return false;
}
var valid5 = _errs12 === errors;
}
else {
var valid5 = true;
}
if(valid5){
if(data4.flags !== undefined){
let data7 = data4.flags;
const _errs14 = errors;
const _errs15 = errors;
if(!(((typeof data7 == "number") && (!(data7 % 1) && !isNaN(data7))) && (isFinite(data7)))){
validate43.errors = [{instancePath:instancePath+"/operations/" + i0+"/flags",schemaPath:"#/$defs/Uint32/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema15.type,parentSchema:schema15,data:data7}];
return false;
}
if(errors === _errs15){
if((typeof data7 == "number") && (isFinite(data7))){
if(data7 > 4294967295 || isNaN(data7)){
validate43.errors = [{instancePath:instancePath+"/operations/" + i0+"/flags",schemaPath:"#/$defs/Uint32/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967295},message:"must be <= 4294967295",schema:4294967295,parentSchema:schema15,data:data7}];
return false;
}
else {
if(data7 < 0 || isNaN(data7)){
validate43.errors = [{instancePath:instancePath+"/operations/" + i0+"/flags",schemaPath:"#/$defs/Uint32/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema15,data:data7}];
return false;
}
}
}
}
var valid5 = _errs14 === errors;
}
else {
var valid5 = true;
}
if(valid5){
if(data4.bindingCount !== undefined){
let data8 = data4.bindingCount;
const _errs17 = errors;
const _errs18 = errors;
if(!(((typeof data8 == "number") && (!(data8 % 1) && !isNaN(data8))) && (isFinite(data8)))){
validate43.errors = [{instancePath:instancePath+"/operations/" + i0+"/bindingCount",schemaPath:"#/$defs/Uint32/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema15.type,parentSchema:schema15,data:data8}];
return false;
}
if(errors === _errs18){
if((typeof data8 == "number") && (isFinite(data8))){
if(data8 > 4294967295 || isNaN(data8)){
validate43.errors = [{instancePath:instancePath+"/operations/" + i0+"/bindingCount",schemaPath:"#/$defs/Uint32/maximum",keyword:"maximum",params:{comparison: "<=", limit: 4294967295},message:"must be <= 4294967295",schema:4294967295,parentSchema:schema15,data:data8}];
return false;
}
else {
if(data8 < 0 || isNaN(data8)){
validate43.errors = [{instancePath:instancePath+"/operations/" + i0+"/bindingCount",schemaPath:"#/$defs/Uint32/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0},message:"must be >= 0",schema:0,parentSchema:schema15,data:data8}];
return false;
}
}
}
}
var valid5 = _errs17 === errors;
}
else {
var valid5 = true;
}
if(valid5){
if(data4.workgroupCount !== undefined){
const _errs20 = errors;
if(!(validate13(data4.workgroupCount, {instancePath:instancePath+"/operations/" + i0+"/workgroupCount",parentData:data4,parentDataProperty:"workgroupCount",rootData}))){
vErrors = vErrors === null ? validate13.errors : vErrors.concat(validate13.errors);
errors = vErrors.length;
}
var valid5 = _errs20 === errors;
}
else {
var valid5 = true;
}
if(valid5){
if(data4.workgroupSize !== undefined){
const _errs21 = errors;
if(!(validate13(data4.workgroupSize, {instancePath:instancePath+"/operations/" + i0+"/workgroupSize",parentData:data4,parentDataProperty:"workgroupSize",rootData}))){
vErrors = vErrors === null ? validate13.errors : vErrors.concat(validate13.errors);
errors = vErrors.length;
}
var valid5 = _errs21 === errors;
}
else {
var valid5 = true;
}
if(valid5){
if(data4.sourceOffset !== undefined){
const _errs22 = errors;
var valid5 = _errs22 === errors;
}
else {
var valid5 = true;
}
if(valid5){
if(data4.targetOffset !== undefined){
const _errs23 = errors;
var valid5 = _errs23 === errors;
}
else {
var valid5 = true;
}
if(valid5){
if(data4.length !== undefined){
const _errs24 = errors;
var valid5 = _errs24 === errors;
}
else {
var valid5 = true;
}
}
}
}
}
}
}
}
}
}
}
}
else {
validate43.errors = [{instancePath:instancePath+"/operations/" + i0,schemaPath:"#/properties/operations/items/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema83.properties.operations.items.type,parentSchema:schema83.properties.operations.items,data:data4}];
return false;
}
}
var valid4 = _errs7 === errors;
if(!valid4){
break;
}
}
}
else {
validate43.errors = [{instancePath:instancePath+"/operations",schemaPath:"#/properties/operations/type",keyword:"type",params:{type: "array"},message:"must be array",schema:schema83.properties.operations.type,parentSchema:schema83.properties.operations,data:data3}];
return false;
}
}
var valid0 = _errs5 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
else {
validate43.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema83.type,parentSchema:schema83,data}];
return false;
}
}
validate43.errors = vErrors;
return errors === 0;
}

export const validateFileSinkOptions = validate46;
const schema93 = {"type":"object","additionalProperties":false,"properties":{"overwrite":{"type":"boolean"},"rotateBytes":{"$ref":"#/$defs/Bytes"},"maxFiles":{"type":"integer","minimum":1,"maximum":1000000},"compress":{"type":"boolean"}}};
const schema94 = {"type":"integer","minimum":4096,"maximum":9007199254740991};

function validate46(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!((((key0 === "overwrite") || (key0 === "rotateBytes")) || (key0 === "maxFiles")) || (key0 === "compress"))){
validate46.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema93,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.overwrite !== undefined){
let data0 = data.overwrite;
const _errs2 = errors;
if(typeof data0 !== "boolean"){
validate46.errors = [{instancePath:instancePath+"/overwrite",schemaPath:"#/properties/overwrite/type",keyword:"type",params:{type: "boolean"},message:"must be boolean",schema:schema93.properties.overwrite.type,parentSchema:schema93.properties.overwrite,data:data0}];
return false;
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.rotateBytes !== undefined){
let data1 = data.rotateBytes;
const _errs4 = errors;
const _errs5 = errors;
if(!(((typeof data1 == "number") && (!(data1 % 1) && !isNaN(data1))) && (isFinite(data1)))){
validate46.errors = [{instancePath:instancePath+"/rotateBytes",schemaPath:"#/$defs/Bytes/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema94.type,parentSchema:schema94,data:data1}];
return false;
}
if(errors === _errs5){
if((typeof data1 == "number") && (isFinite(data1))){
if(data1 > 9007199254740991 || isNaN(data1)){
validate46.errors = [{instancePath:instancePath+"/rotateBytes",schemaPath:"#/$defs/Bytes/maximum",keyword:"maximum",params:{comparison: "<=", limit: 9007199254740991},message:"must be <= 9007199254740991",schema:9007199254740991,parentSchema:schema94,data:data1}];
return false;
}
else {
if(data1 < 4096 || isNaN(data1)){
validate46.errors = [{instancePath:instancePath+"/rotateBytes",schemaPath:"#/$defs/Bytes/minimum",keyword:"minimum",params:{comparison: ">=", limit: 4096},message:"must be >= 4096",schema:4096,parentSchema:schema94,data:data1}];
return false;
}
}
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.maxFiles !== undefined){
let data2 = data.maxFiles;
const _errs7 = errors;
if(!(((typeof data2 == "number") && (!(data2 % 1) && !isNaN(data2))) && (isFinite(data2)))){
validate46.errors = [{instancePath:instancePath+"/maxFiles",schemaPath:"#/properties/maxFiles/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema93.properties.maxFiles.type,parentSchema:schema93.properties.maxFiles,data:data2}];
return false;
}
if(errors === _errs7){
if((typeof data2 == "number") && (isFinite(data2))){
if(data2 > 1000000 || isNaN(data2)){
validate46.errors = [{instancePath:instancePath+"/maxFiles",schemaPath:"#/properties/maxFiles/maximum",keyword:"maximum",params:{comparison: "<=", limit: 1000000},message:"must be <= 1000000",schema:1000000,parentSchema:schema93.properties.maxFiles,data:data2}];
return false;
}
else {
if(data2 < 1 || isNaN(data2)){
validate46.errors = [{instancePath:instancePath+"/maxFiles",schemaPath:"#/properties/maxFiles/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1},message:"must be >= 1",schema:1,parentSchema:schema93.properties.maxFiles,data:data2}];
return false;
}
}
}
}
var valid0 = _errs7 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.compress !== undefined){
let data3 = data.compress;
const _errs9 = errors;
if(typeof data3 !== "boolean"){
validate46.errors = [{instancePath:instancePath+"/compress",schemaPath:"#/properties/compress/type",keyword:"type",params:{type: "boolean"},message:"must be boolean",schema:schema93.properties.compress.type,parentSchema:schema93.properties.compress,data:data3}];
return false;
}
var valid0 = _errs9 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
else {
validate46.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema93.type,parentSchema:schema93,data}];
return false;
}
}
validate46.errors = vErrors;
return errors === 0;
}

export const validateFlightRecorderOptions = validate47;
const schema95 = {"type":"object","additionalProperties":false,"properties":{"maxBytes":{"$ref":"#/$defs/Bytes"},"compress":{"type":"boolean"}}};

function validate47(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!((key0 === "maxBytes") || (key0 === "compress"))){
validate47.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema95,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.maxBytes !== undefined){
let data0 = data.maxBytes;
const _errs2 = errors;
const _errs3 = errors;
if(!(((typeof data0 == "number") && (!(data0 % 1) && !isNaN(data0))) && (isFinite(data0)))){
validate47.errors = [{instancePath:instancePath+"/maxBytes",schemaPath:"#/$defs/Bytes/type",keyword:"type",params:{type: "integer"},message:"must be integer",schema:schema94.type,parentSchema:schema94,data:data0}];
return false;
}
if(errors === _errs3){
if((typeof data0 == "number") && (isFinite(data0))){
if(data0 > 9007199254740991 || isNaN(data0)){
validate47.errors = [{instancePath:instancePath+"/maxBytes",schemaPath:"#/$defs/Bytes/maximum",keyword:"maximum",params:{comparison: "<=", limit: 9007199254740991},message:"must be <= 9007199254740991",schema:9007199254740991,parentSchema:schema94,data:data0}];
return false;
}
else {
if(data0 < 4096 || isNaN(data0)){
validate47.errors = [{instancePath:instancePath+"/maxBytes",schemaPath:"#/$defs/Bytes/minimum",keyword:"minimum",params:{comparison: ">=", limit: 4096},message:"must be >= 4096",schema:4096,parentSchema:schema94,data:data0}];
return false;
}
}
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.compress !== undefined){
let data1 = data.compress;
const _errs5 = errors;
if(typeof data1 !== "boolean"){
validate47.errors = [{instancePath:instancePath+"/compress",schemaPath:"#/properties/compress/type",keyword:"type",params:{type: "boolean"},message:"must be boolean",schema:schema95.properties.compress.type,parentSchema:schema95.properties.compress,data:data1}];
return false;
}
var valid0 = _errs5 === errors;
}
else {
var valid0 = true;
}
}
}
}
else {
validate47.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema95.type,parentSchema:schema95,data}];
return false;
}
}
validate47.errors = vErrors;
return errors === 0;
}

export const validateDumpOptions = validate48;
const schema97 = {"type":"object","additionalProperties":false,"properties":{"overwrite":{"type":"boolean"}}};

function validate48(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(key0 === "overwrite")){
validate48.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema97,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.overwrite !== undefined){
let data0 = data.overwrite;
if(typeof data0 !== "boolean"){
validate48.errors = [{instancePath:instancePath+"/overwrite",schemaPath:"#/properties/overwrite/type",keyword:"type",params:{type: "boolean"},message:"must be boolean",schema:schema97.properties.overwrite.type,parentSchema:schema97.properties.overwrite,data:data0}];
return false;
}
}
}
}
else {
validate48.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema97.type,parentSchema:schema97,data}];
return false;
}
}
validate48.errors = vErrors;
return errors === 0;
}

export const validateListenOptions = validate49;
const schema98 = {"type":"object","additionalProperties":false,"properties":{"onBegin":{"description":"A function."},"onEnd":{"description":"A function."},"onDump":{"description":"A function."}}};

function validate49(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
for(const key0 in data){
if(!(((key0 === "onBegin") || (key0 === "onEnd")) || (key0 === "onDump"))){
validate49.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema98,data}];
return false;
break;
}
}
}
else {
validate49.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema98.type,parentSchema:schema98,data}];
return false;
}
}
validate49.errors = vErrors;
return errors === 0;
}

export const validateInferenceOptions = validate50;
const schema99 = {"type":"object","additionalProperties":false,"properties":{"name":{"$ref":"#/$defs/Name"},"nameBy":{"enum":["type","node"]},"sessionOptions":{"type":"object"}}};

function validate50(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(((key0 === "name") || (key0 === "nameBy")) || (key0 === "sessionOptions"))){
validate50.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema99,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.name !== undefined){
let data0 = data.name;
const _errs2 = errors;
const _errs3 = errors;
if(errors === _errs3){
if(typeof data0 === "string"){
if(!pattern1.test(data0)){
validate50.errors = [{instancePath:instancePath+"/name",schemaPath:"#/$defs/Name/pattern",keyword:"pattern",params:{pattern: "[\\s\\S]"},message:"must match pattern \""+"[\\s\\S]"+"\"",schema:"[\\s\\S]",parentSchema:schema22,data:data0}];
return false;
}
}
else {
validate50.errors = [{instancePath:instancePath+"/name",schemaPath:"#/$defs/Name/type",keyword:"type",params:{type: "string"},message:"must be string",schema:schema22.type,parentSchema:schema22,data:data0}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.nameBy !== undefined){
let data1 = data.nameBy;
const _errs5 = errors;
if(!((data1 === "type") || (data1 === "node"))){
validate50.errors = [{instancePath:instancePath+"/nameBy",schemaPath:"#/properties/nameBy/enum",keyword:"enum",params:{allowedValues: schema99.properties.nameBy.enum},message:"must be equal to one of the allowed values",schema:schema99.properties.nameBy.enum,parentSchema:schema99.properties.nameBy,data:data1}];
return false;
}
var valid0 = _errs5 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.sessionOptions !== undefined){
let data2 = data.sessionOptions;
const _errs6 = errors;
if(!(data2 && typeof data2 == "object" && !Array.isArray(data2))){
validate50.errors = [{instancePath:instancePath+"/sessionOptions",schemaPath:"#/properties/sessionOptions/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema99.properties.sessionOptions.type,parentSchema:schema99.properties.sessionOptions,data:data2}];
return false;
}
var valid0 = _errs6 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
else {
validate50.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema99.type,parentSchema:schema99,data}];
return false;
}
}
validate50.errors = vErrors;
return errors === 0;
}

export const validateStreamSinkOptions = validate51;
const schema101 = {"type":"object","additionalProperties":false,"properties":{"end":{"type":"boolean"}}};

function validate51(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(key0 === "end")){
validate51.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0},message:"must NOT have additional properties",schema:false,parentSchema:schema101,data}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.end !== undefined){
let data0 = data.end;
if(typeof data0 !== "boolean"){
validate51.errors = [{instancePath:instancePath+"/end",schemaPath:"#/properties/end/type",keyword:"type",params:{type: "boolean"},message:"must be boolean",schema:schema101.properties.end.type,parentSchema:schema101.properties.end,data:data0}];
return false;
}
}
}
}
else {
validate51.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"},message:"must be object",schema:schema101.type,parentSchema:schema101,data}];
return false;
}
}
validate51.errors = vErrors;
return errors === 0;
}

